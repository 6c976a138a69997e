#include "gate/http.hpp"

#include <microhttpd.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/resource.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <thread>

#include "base/json_line.hpp"
#include "base/text.hpp"
#include "gate/connections.hpp"
#include "system/descriptors.hpp"
#include "system/platform.hpp"

namespace edhs::gate {
namespace {

using Phase = Connections::Phase;

Descriptor listen_on(std::string host, const std::string& port, const std::string& address) {
    if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
    addrinfo wanted{}, *found = nullptr;
    wanted.ai_flags = AI_NUMERICSERV;
    wanted.ai_socktype = SOCK_STREAM;
    if (const int problem = getaddrinfo(host.c_str(), port.c_str(), &wanted, &found); problem != 0) {
        throw Error(ErrorKind::bad_argument, "cannot listen on " + address + ": " + gai_strerror(problem));
    }
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owned(found, freeaddrinfo);
    Descriptor listener(socket(found->ai_family, SOCK_STREAM, 0));
    const int yes = 1;  // So that a gate can be restarted at once.
    if (!listener || setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0 ||
        bind(listener.get(), found->ai_addr, found->ai_addrlen) != 0 ||
        listen(listener.get(), SOMAXCONN) != 0) {
        throw system_failure(ErrorKind::write, "listen on", address, "name another with --listen HOST:PORT");
    }
    return listener;
}

std::string port_of(const Descriptor& listener) {
    sockaddr_storage name{};
    socklen_t size = sizeof name;
    char port[8] = "";
    getsockname(listener.get(), reinterpret_cast<sockaddr*>(&name), &size);
    getnameinfo(reinterpret_cast<sockaddr*>(&name), size, nullptr, 0, port, sizeof port, NI_NUMERICSERV);
    return port;
}

void allow_descriptors(rlim_t count) {
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = std::max(limit.rlim_cur, std::min(count, limit.rlim_max));
    setrlimit(RLIMIT_NOFILE, &limit);
}

MHD_Result send_response(MHD_Connection* connection, const Response& response) {
    using Body = std::shared_ptr<const std::string>;
    auto body = std::make_unique<Body>(response.body);
    const std::string_view text = *body ? **body : std::string_view("");
    MHD_Response* reply = MHD_create_response_from_buffer_with_free_callback_cls(
        text.size(), const_cast<char*>(text.data()), [](void* kept) { delete static_cast<Body*>(kept); },
        body.get());
    if (reply == nullptr) return MHD_NO;
    static_cast<void>(body.release());
    MHD_add_response_header(reply, "Content-Type", response.type);
    MHD_add_response_header(reply, "X-Content-Type-Options", "nosniff");
    MHD_add_response_header(reply, "Referrer-Policy", "no-referrer");
    MHD_add_response_header(reply, "Edhs-Gate", "1");  // The page tells us from a proxy's errors by this.
    for (const auto& [name, value] : response.headers) MHD_add_response_header(reply, name, value.c_str());
    const MHD_Result result = MHD_queue_response(connection, response.status, reply);
    MHD_destroy_response(reply);
    return result;
}

Connections::Entry* entry_of(MHD_Connection* connection) {
    return static_cast<Connections::Entry*>(
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context);
}

}  // namespace

std::string_view Request::header(const char* name) const {
    const char* value = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
    return value != nullptr ? value : "";
}

std::optional<std::string_view> Request::argument(const char* name) const {
    const char* value = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, name);
    return value != nullptr ? std::optional<std::string_view>(value) : std::nullopt;
}

Response error_response(unsigned status, std::string_view cause) {
    std::string text;
    JsonLine(text).add("error", cause).end();
    return {.status = status, .body = std::make_shared<const std::string>(std::move(text))};
}

class HttpServer::State {
public:
    Descriptor listener;
    std::string address;
    Service* service = nullptr;
    Connections connections;

    // What libmicrohttpd calls. No exception may pass through it.

    static void on_connection(void* self, MHD_Connection* connection, void** entry,
                              MHD_ConnectionNotificationCode code) noexcept {
        Connections& all = static_cast<State*>(self)->connections;
        if (code == MHD_CONNECTION_NOTIFY_STARTED) {
            *entry =
                &all.add(MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
        } else {
            all.remove(*static_cast<Connections::Entry*>(*entry));
        }
    }

    /// Is called with the headers, with each piece of the body, and at its end.
    static MHD_Result on_request(void* self, MHD_Connection* connection, const char* path, const char* method,
                                 const char*, const char* piece, std::size_t* size, void** upload) noexcept {
        State& state = *static_cast<State*>(self);
        const Request request{connection, method, path, {}};
        try {
            if (*upload == nullptr) return state.begin(request, *upload);
            Upload& sent = *static_cast<Upload*>(*upload);
            if (*size == 0) return state.finish(request, sent);
            if (sent.is_known) sent.body.append(piece, *size);
            sent.size += std::exchange(*size, 0);
            return sent.size <= kMaxBody ? MHD_YES : MHD_NO;
        } catch (const std::exception&) {
            return MHD_NO;
        }
    }

    static void on_completed(void* self, MHD_Connection* connection, void** upload,
                             MHD_RequestTerminationCode) noexcept {
        delete static_cast<Upload*>(std::exchange(*upload, nullptr));
        static_cast<State*>(self)->connections.enter(*entry_of(connection), Phase::reading);
    }

private:
    struct Upload {
        bool is_known;
        std::size_t size = 0;
        std::string body{};
    };

    MHD_Result begin(const Request& request, void*& upload) {
        const bool is_known = service->knows(request);
        upload = new Upload{is_known};
        connections.enter(*entry_of(request.connection), Phase::reading, is_known);
        const std::string length(request.header("Content-Length"));
        if (std::strtoull(length.c_str(), nullptr, 10) <= kMaxBody) return MHD_YES;
        return send_response(request.connection, error_response(413, "a request has at most 1 MiB"));
    }

    MHD_Result finish(Request request, const Upload& sent) {
        Connections::Entry& entry = *entry_of(request.connection);
        if (!connections.enter(entry, Phase::working)) return MHD_NO;
        request.body = sent.body;
        request.was_known = sent.is_known;
        const Response response = service->answer(request);
        connections.enter(entry, Phase::writing);
        return send_response(request.connection, response);
    }
};

HttpServer::HttpServer(const std::string& address) : state_(std::make_unique<State>()) {
    const std::size_t colon = address.rfind(':');
    const std::string host = address.substr(0, colon), port = address.substr(colon + 1);
    std::uint16_t number = 0;
    const auto [end, problem] = std::from_chars(port.data(), port.data() + port.size(), number);
    if (colon == std::string::npos || host.empty() || problem != std::errc() || *end != '\0') {
        throw Error(ErrorKind::bad_argument, "--listen takes HOST:PORT, not " + quoted_text(address),
                    "127.0.0.1:8080 is for this machine alone, and 0.0.0.0:8080 for its networks");
    }
    state_->listener = listen_on(host, port, address);
    state_->address = host + ":" + port_of(state_->listener);
}

HttpServer::~HttpServer() = default;

const std::string& HttpServer::address() const { return state_->address; }

void HttpServer::serve(Service& service, const std::function<bool()>& goes_on) {
    // Those that were hung up on take a moment to go.
    constexpr unsigned kMostConnections = 2 * Connections::kMost;
    allow_descriptors(kMostConnections + 100);
    state_->service = &service;
    // clang-format off
    const std::unique_ptr<MHD_Daemon, void (*)(MHD_Daemon*)> daemon(MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, nullptr, nullptr,
        State::on_request, state_.get(),
        MHD_OPTION_LISTEN_SOCKET, state_->listener.release(),
        MHD_OPTION_CONNECTION_LIMIT, kMostConnections,
        MHD_OPTION_THREAD_STACK_SIZE, kThreadStack,
        MHD_OPTION_NOTIFY_CONNECTION, State::on_connection, state_.get(),
        MHD_OPTION_NOTIFY_COMPLETED, State::on_completed, state_.get(),
        MHD_OPTION_END), MHD_stop_daemon);
    // clang-format on
    if (!daemon) throw system_failure(ErrorKind::internal, "serve on", state_->address);
    while (goes_on()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        state_->connections.sweep();
    }
    while (!state_->connections.drain()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

}  // namespace edhs::gate
