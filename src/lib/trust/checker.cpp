#include "base/saved_text.hpp"
#include "sign/rereadable.hpp"
#include "trust/check_queue.hpp"
#include "trust/saved_signature.hpp"

namespace edhs {

struct SignatureChecker::State {
    State(Keyring keyring, CheckOptions options) : reader(std::move(keyring), std::move(options)) {}

    SignatureReader reader;
    CheckQueue queue{reader};
};

SignatureChecker::SignatureChecker(Keyring keyring, CheckOptions options)
    : state_(std::make_unique<State>(std::move(keyring), std::move(options))) {}
SignatureChecker::SignatureChecker(SignatureChecker&&) noexcept = default;
SignatureChecker& SignatureChecker::operator=(SignatureChecker&&) noexcept = default;
SignatureChecker::~SignatureChecker() = default;

const Keyring& SignatureChecker::keyring() const noexcept { return state_->reader.keyring(); }

void SignatureChecker::add(Message signature, Message message) { state_->queue.add(signature, message); }

bool SignatureChecker::is_full() const noexcept { return state_->queue.is_full(); }

std::vector<CheckResult> SignatureChecker::finish() { return state_->queue.finish(); }

CheckResult SignatureChecker::check(Message signature, Message message) const {
    CheckQueue queue(state_->reader);
    queue.add(signature, message);
    return std::move(queue.finish().front());
}

CheckResult SignatureChecker::open_embedded(Message signature, const Sink& write) const {
    SavedSignature saved(signature);
    if (saved.may_embed()) {
        // The message that is used must be the one that was verified, whatever happens to the file meanwhile.
        Rereadable message(saved, Rereadable::Copy::always);
        CheckResult result = check(saved.header(), message.from_start());
        if (result.valid()) message.from_start().feed(write);
        // A blank message cannot be told from none, unless it verifies.
        if (result.valid() || saved.embeds()) return result;
    }
    const bool detached = saved.may_embed() || recognise_container(decode_text(saved.whole())) != nullptr;
    throw Error(ErrorKind::malformed, detached ? "the signature is detached: it embeds no message"
                                               : "this is not a signify signature with an embedded message")
        .with(Remedy::read_detached);
}

}  // namespace edhs
