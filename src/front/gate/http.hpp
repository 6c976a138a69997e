// An HTTP server on libmicrohttpd, with limits of size, time and number. It knows nothing of tickets.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

struct MHD_Connection;

namespace edhs::gate {

/// The longest body of a request.
inline constexpr std::size_t kMaxBody = std::size_t{1} << 20;

struct Request {
    MHD_Connection* connection;
    std::string_view method, path, body;
    bool was_known = false;  ///< When its headers came. Otherwise its body was not kept.

    /// Empty if it is absent.
    [[nodiscard]] std::string_view header(const char* name) const;
    [[nodiscard]] std::optional<std::string_view> argument(const char* name) const;
};

struct Response {
    unsigned status = 200;
    const char* type = "application/json";
    std::shared_ptr<const std::string> body{};
    std::vector<std::pair<const char*, std::string>> headers{};
};

/// {"error":CAUSE}
[[nodiscard]] Response error_response(unsigned status, std::string_view cause);

/// Its members are called on many threads at once.
class Service {
public:
    /// Whether the headers show a right to send a body. Others' bodies are not kept, and their connections
    /// are the first to make room.
    [[nodiscard]] virtual bool knows(const Request& request) const = 0;
    virtual Response answer(const Request& request) = 0;

protected:
    ~Service() = default;
};

/// Each connection has a thread. So the system shares the processor among requests, and a quick one does not
/// queue behind slow ones.
class HttpServer {
public:
    /// `address` is HOST:PORT, and port 0 takes a free one. Throws `Error` if it cannot listen there.
    explicit HttpServer(const std::string& address);
    ~HttpServer();

    /// HOST:PORT, with the port that was taken.
    [[nodiscard]] const std::string& address() const;

    /// Answers until `goes_on`, which is asked ten times a second, says no. The answers that are then under
    /// way still get out.
    void serve(Service& service, const std::function<bool()>& goes_on);

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace edhs::gate
