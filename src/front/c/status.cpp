#include "c/status.hpp"

#include <new>

namespace edhs::capi {
namespace {

constexpr int kind_of(ErrorKind kind) { return EDHS_KIND_MALFORMED + static_cast<int>(kind); }
constexpr int kind_of(Verdict verdict) {
    return verdict == Verdict::mismatch ? EDHS_KIND_MISMATCH : static_cast<int>(verdict);
}
static_assert(kind_of(ErrorKind::wrong_passphrase) == EDHS_KIND_WRONG_PASSPHRASE &&
              kind_of(ErrorKind::internal) == EDHS_KIND_INTERNAL);
static_assert(kind_of(Verdict::scalar_out_of_range) == EDHS_KIND_SCALAR_OUT_OF_RANGE &&
              kind_of(Verdict::r_not_on_curve) == EDHS_KIND_R_NOT_ON_CURVE);

/// A fixed buffer, so that running out of memory can be reported too.
thread_local char last_reason[256];
thread_local int last_kind;

/// Cuts `text` short where it must, between two characters of UTF-8.
void copy_text(std::string_view text, std::span<char> buffer) noexcept {
    std::size_t size = std::min(text.size(), buffer.size() - 1);
    while (size > 0 && size < text.size() && (text[size] & 0xc0) == 0x80) --size;
    buffer[text.copy(buffer.data(), size)] = '\0';
}

void describe_last(edhs_result& result, int status) noexcept {
    result.status = status;
    result.kind = status == EDHS_OK ? EDHS_KIND_NONE : last_kind;
    copy_text(status == EDHS_OK ? "" : last_reason, result.reason);
}

}  // namespace

int fail(int status, int kind, std::string_view reason) noexcept {
    copy_text(reason, last_reason);
    last_kind = kind;
    return status;
}

int status_of(Verdict verdict) noexcept {
    return verdict == Verdict::valid ? EDHS_OK : fail(EDHS_INVALID, kind_of(verdict), describe(verdict));
}

int status_of_exception() noexcept {
    try {
        throw;
    } catch (const Error& error) {
        return fail(EDHS_ERROR, kind_of(error.kind()), error.what());
    } catch (const std::bad_alloc&) {
        return fail(EDHS_ERROR, EDHS_KIND_LIMIT, "there is not enough memory");
    } catch (const std::exception& error) {
        return fail(EDHS_ERROR, EDHS_KIND_INTERNAL, error.what());
    } catch (...) {
        return fail(EDHS_ERROR, EDHS_KIND_INTERNAL, "an unknown exception");
    }
}

void Results::set(std::size_t place, int status) noexcept {
    if (statuses_ != nullptr) statuses_[place] = status;
    if (results_ != nullptr) describe_last(results_[place], status);
    if (status > worst_.status) describe_last(worst_, status);
}

int Results::set_all(int status) noexcept {
    for (std::size_t i = 0; i < count_; ++i) set(i, status);
    return status;
}

}  // namespace edhs::capi

const char* edhs_last_reason() noexcept { return edhs::capi::last_reason; }

int edhs_last_kind() noexcept { return edhs::capi::last_kind; }

const char* edhs_version() noexcept { return EDHS_VERSION; }
