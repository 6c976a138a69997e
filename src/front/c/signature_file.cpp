#include "edhs/signature_file.hpp"

#include "c/keyring.hpp"

namespace edhs::capi {
namespace {

/// The members that `SigningOptions` and `CheckOptions` share.
template <class Options>
Options file_options_of(const edhs_file_options* given) {
    Options options;
    if (given == nullptr) return options;
    if (given->format != nullptr) options.format = parse_signature_format(given->format);
    if (given->name_space != nullptr) options.name_space = given->name_space;
    if (given->domain != nullptr) options.domain = domain_of(given->domain);
    return options;
}

}  // namespace
}  // namespace edhs::capi

using namespace edhs;
using namespace edhs::capi;

int edhs_sign_file(uint8_t* output, size_t* size, const edhs_key* key, const uint8_t* message,
                   size_t message_size, const edhs_file_options* options) noexcept {
    return catching([&] {
        Output out(output, size);
        const FileSigner signer(required(key, "the key").file, file_options_of<SigningOptions>(options));
        return out.write(signer.sign(view(message, message_size, "the message")));
    });
}

int edhs_keyring_verify(edhs_answer** answer, const edhs_keyring* keyring, const void* signature,
                        size_t signature_size, const uint8_t* message, size_t message_size, int policy,
                        const edhs_file_options* options) noexcept {
    AnswerOutput output(answer);
    return catching([&] {
        auto checking = file_options_of<CheckOptions>(options);
        checking.policy = policy_of(policy);
        checking.at = usable(keyring).trust.at;
        if (!checking.format) checking.format = keyring->trust.format;
        const SignatureChecker checker(keyring->keys, checking);
        const CheckResult result = checker.check(view(signature, signature_size, "the signature's text"),
                                                 view(message, message_size, "the message"));
        if (!result.valid()) return fail(EDHS_INVALID, EDHS_KIND_REFUSED, result.reason);
        const std::string comment = result.trusted_comment.value_or("");
        output.write({Bytes(comment.begin(), comment.end()), result.key->signer()});
        return int{EDHS_OK};
    });
}

int edhs_verify_file(const void* keys, size_t keys_size, const void* signature, size_t signature_size,
                     const uint8_t* message, size_t message_size, int policy,
                     const edhs_file_options* options) noexcept {
    edhs_keyring keyring;
    if (const int status = edhs_keyring_add(&keyring, keys, keys_size); status != EDHS_OK) return status;
    return edhs_keyring_verify(nullptr, &keyring, signature, signature_size, message, message_size, policy,
                               options);
}
