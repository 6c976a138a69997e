#include "base/saved_text.hpp"
#include "edhs/files.hpp"
#include "sign/rereadable.hpp"
#include "trust/beside.hpp"
#include "trust/check_queue.hpp"
#include "trust/saved_signature.hpp"

namespace edhs {

struct SignatureChecker::State {
    State(Keyring keys, CheckOptions options)
        : keyring(std::move(keys)), reader(keyring, std::move(options)) {}

    Keyring keyring;
    SignatureReader reader;
    CheckQueue queue{reader};
};

SignatureChecker::SignatureChecker(Keyring keyring, CheckOptions options)
    : state_(std::make_unique<State>(std::move(keyring), std::move(options))) {}
SignatureChecker::SignatureChecker(SignatureChecker&&) noexcept = default;
SignatureChecker& SignatureChecker::operator=(SignatureChecker&&) noexcept = default;
SignatureChecker::~SignatureChecker() = default;

const Keyring& SignatureChecker::keyring() const noexcept { return state_->keyring; }

void SignatureChecker::add(Message signature, Message message, std::string_view signature_path) {
    state_->queue.add(signature, message, signature_path);
}

bool SignatureChecker::is_full() const noexcept { return state_->queue.is_full(); }

std::vector<CheckResult> SignatureChecker::finish() { return state_->queue.finish(); }

CheckResult SignatureChecker::check(Message signature, Message message,
                                    std::string_view signature_path) const {
    CheckQueue queue(state_->reader);
    queue.add(signature, message, signature_path);
    return std::move(queue.finish().front());
}

CheckResult SignatureChecker::open_embedded(Message signature, const Sink& write,
                                            std::string_view signature_path) const {
    SavedSignature saved(signature);
    if (saved.may_embed()) {
        // The message that is used must be the one that was verified, whatever happens to the file meanwhile.
        Rereadable message(saved, Rereadable::Copy::always);
        // A blank message cannot be told from none, unless it verifies.
        try {
            CheckResult result = check(saved.header(), message.from_start(), signature_path);
            if (result.valid()) message.from_start().feed(write);
            if (result.valid() || saved.embeds()) return result;
        } catch (const Error& error) {
            if (error.remedy() != Remedy::name_signature_format || saved.embeds()) throw;
        }
    }
    const bool detached = saved.may_embed() || recognise_container(decode_text(saved.whole())) != nullptr;
    throw Error(ErrorKind::malformed, detached ? "the signature is detached: it embeds no message"
                                               : "this is not a signify signature with an embedded message")
        .with(Remedy::read_detached);
}

CheckResult verify_file(const Keyring& keys, const std::string& path, const std::string& signature_path,
                        const CheckOptions& options) {
    const SignatureReader reader(keys, options);
    const SignatureCheck check = [&](InputFile& signature) {
        InputFile message(path);
        CheckQueue queue(reader);
        queue.add(signature, message, signature.name());
        return std::move(queue.finish().front());
    };
    FileOutcome outcome = signature_path.empty() ? check_beside(path, usual_suffixes(), check)
                                                 : attempt_signature(signature_path, check);
    if (outcome.error) throw Error(*outcome.error);
    return std::move(outcome.result);
}

}  // namespace edhs
