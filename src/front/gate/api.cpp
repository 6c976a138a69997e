#include "gate/api.hpp"

#include <charconv>
#include <ctime>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "hash/sha2.hpp"
#include "ticket/answer.hpp"
#include "ticket/json_object.hpp"

namespace edhs::gate {
namespace {

/// The largest QR code has 7,089 digits.
constexpr std::size_t kMaxScanBody = std::size_t{16} << 10;
constexpr std::size_t kMostChanges = 10'000;

/// A forgery costs the whole search. With so many scans under way, one that has had its share of the
/// processor is given up, so that they cannot fill all the connections.
constexpr unsigned kCrowd = 64;
constexpr std::chrono::milliseconds kShareInCrowd{50};
constexpr std::chrono::seconds kLongestSearch{30};

std::chrono::nanoseconds thread_time() {
    std::timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

thread_local std::chrono::nanoseconds scan_start;

Response private_response(std::string text, const char* type = "application/json") {
    return {.type = type,
            .body = std::make_shared<const std::string>(std::move(text)),
            .headers = {{"Cache-Control", "no-store"}}};
}

Response with_header(Response response, const char* name, std::string value) {
    response.headers.emplace_back(name, std::move(value));
    return response;
}

}  // namespace

Api::Api(const cli::GateFlags& flags, Site site, bool new_token, const std::atomic<bool>& stop)
    : stop_(stop),
      gate_(flags, [this](double) { limit_search(); }),
      admissions_(gate_->admissions()),
      site_(std::move(site)),
      token_(admissions_.token(new_token)) {
    key_set();  // Rules that phones cannot be told are an error now.
}

std::string Api::token() const {
    const std::lock_guard lock(token_mutex_);
    return token_;
}

/// Another server on the same database may have replaced it.
void Api::follow_token() {
    const auto now = std::chrono::steady_clock::now();
    std::unique_lock lock(token_mutex_);
    if (now - token_read_ < std::chrono::seconds(1)) return;
    token_read_ = now;
    lock.unlock();
    std::string present = admissions_.token();
    lock.lock();
    token_ = std::move(present);
}

bool Api::knows(const Request& request) const {
    const std::string_view given = request.header("Authorization");
    const std::size_t space = given.find(' ');
    // The time that it takes to compare digests tells nothing of the token.
    return space != std::string_view::npos && stream::in_lower_case(given.substr(0, space)) == "bearer" &&
           Sha256::of(bytes_of(stream::trim_blanks(given.substr(space)))) == Sha256::of(bytes_of(token()));
}

Response Api::answer(const Request& request) {
    try {
        return route(request);
    } catch (const Error& error) {
        return failure(error);
    }
}

Response Api::route(const Request& request) {
    struct Route {
        std::string_view method, path;
        Response (Api::*answer)(const Request&);
    };
    constexpr Route kRoutes[] = {{"POST", "/scans", &Api::scan},
                                 {"GET", "/admitted", &Api::admitted},
                                 {"POST", "/admitted", &Api::merge},
                                 {"POST", "/undo", &Api::undo},
                                 {"GET", "/count", &Api::count}};
    const std::string_view method = request.method == "HEAD" ? "GET" : request.method;
    std::string allowed;
    for (const Route& each : kRoutes) {
        if (each.path != request.path) continue;
        follow_token();
        if (!request.was_known || !knows(request)) {
            return with_header(error_response(401, "the stewards' token is missing or wrong"),
                               "WWW-Authenticate", "Bearer");
        }
        if (each.method == method) return (this->*each.answer)(request);
        allowed.append(allowed.empty() ? "" : ", ").append(each.method);
    }
    if (allowed.empty()) {
        const auto file = site_.find(request.path == "/" ? "/index.html" : request.path);
        if (file == site_.end() && request.path != "/keys.json")
            return error_response(404, "there is no such page");
        if (method == "GET") return (file != site_.end() ? file->second : key_set()).answer(request);
        allowed = "GET";
    }
    return with_header(error_response(405, "this takes " + allowed), "Allow", allowed);
}

Response Api::failure(const Error& error) {
    const std::string cause = cli::reason_of(error);
    if (error.kind() == ErrorKind::exists) return error_response(409, cause);
    if (error.kind() != ErrorKind::write && error.kind() != ErrorKind::changed &&
        error.kind() != ErrorKind::internal) {
        return error_response(400, cause);
    }
    const std::lock_guard lock(mutex_);
    if (std::exchange(last_fault_, cause) != cause) cli::report(error);
    return error_response(503, cause);
}

void Api::limit_search() const {
    const auto spent = thread_time() - scan_start;
    if (stop_ || spent > kLongestSearch || (scanning_ > kCrowd && spent > kShareInCrowd)) {
        throw Error(ErrorKind::internal, "a search was given up: the gate is stopping, or too busy");
    }
}

PublicFile Api::key_set() {
    gate_.refresh();
    const std::lock_guard lock(mutex_);
    // Each update makes new rules. If one comes between these two, the next call makes the set again.
    if (std::shared_ptr<const GateRules> rules = gate_->rules(); rules != published_rules_) {
        const Bytes set = encode_jwk_set(*gate_->keys(), rules->json(), gate_.trust().format);
        key_set_.emplace(std::string(text_of(set)), "application/json");
        published_rules_ = std::move(rules);
    }
    return *key_set_;
}

Response Api::scan(const Request& request) {
    if (request.body.size() > kMaxScanBody) return error_response(413, "a scan has at most 16 KiB");
    const ticket::JsonObject object(request.body);
    const std::optional<std::string_view> payload = object.string("payload");
    if (!payload) return error_response(400, "it has no payload");
    const ScanSource source{.gate = object.text("gate"), .id = object.text("scan"), .is_text = true};
    gate_.refresh();

    ++scanning_;
    const std::unique_ptr<Api, void (*)(Api*)> counted(this, [](Api* api) { --api->scanning_; });
    scan_start = thread_time();
    std::string text;
    ticket::append_json(text, gate_->scan(*payload, source), cli::reason_of);
    return private_response(std::move(text));
}

Response Api::admitted(const Request& request) {
    const std::optional<std::string_view> after = request.argument("after");
    std::uint64_t cursor = 0;
    if (after) {
        const auto [end, problem] = std::from_chars(after->data(), after->data() + after->size(), cursor);
        if (problem != std::errc() || *end != '\0')
            return error_response(400, "after must be a whole number");
    }
    const std::optional<AdmissionList> list =
        after ? admissions_.history(cursor, kMostChanges) : admissions_.list();
    if (!list) return error_response(410, "the database never reached that cursor; start again from 0");
    std::string lines;
    for (const Admission& entry : list->entries) lines += to_json(entry);
    return with_header(private_response(std::move(lines), "application/jsonl"), "Edhs-Cursor",
                       std::to_string(list->cursor));
}

Response Api::merge(const Request& request) {
    gate_.refresh();
    const std::shared_ptr<const GateRules> rules = gate_->rules();
    const bool is_sifted = request.argument("only") == "accepted";
    std::vector<Admission> entries;
    std::string left_out;
    std::size_t place = 0;
    for (Admission& entry : read_admissions(bytes_of(request.body))) {
        if (!is_sifted || rules->accepts(entry.message)) {
            entries.push_back(std::move(entry));
        } else {
            left_out.append(left_out.empty() ? "" : ",").append(std::to_string(place));
        }
        ++place;
    }
    const MergeReport report = admissions_.merge(entries);
    for (const MergeReport::Twice& each : report.twice) cli::note(cli::twice_phrase(each));
    std::string text = to_json(report);
    if (is_sifted) text.insert(1, R"("left_out":[)" + left_out + "],");
    return private_response(std::move(text));
}

Response Api::undo(const Request& request) {
    const ticket::JsonObject object(request.body);
    const bool was_in = admissions_.undo({.message = object.message(),
                                          .undone_at = object.text("at"),
                                          .undone_gate = object.text("gate"),
                                          .id = object.text("scan")});
    std::string text;
    JsonLine(text).add("undone", was_in).end();
    return private_response(std::move(text));
}

Response Api::count(const Request&) { return private_response(to_json(admissions_.count())); }

}  // namespace edhs::gate
