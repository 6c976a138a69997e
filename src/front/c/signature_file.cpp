#include "edhs/signature_file.hpp"

#include "c/arguments.hpp"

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

int edhs_verify_file(const void* keys, size_t keys_size, const void* signature, size_t signature_size,
                     const uint8_t* message, size_t message_size, int policy,
                     const edhs_file_options* options) noexcept {
    return catching([&] {
        Keyring keyring;
        keyring.add(view(keys, keys_size, "the keys' text"));
        auto checking = file_options_of<CheckOptions>(options);
        checking.policy = policy_of(policy);
        const SignatureChecker checker(std::move(keyring), checking);
        const CheckResult result = checker.check(view(signature, signature_size, "the signature's text"),
                                                 view(message, message_size, "the message"));
        return result.valid() ? EDHS_OK : fail(EDHS_INVALID, EDHS_KIND_REFUSED, result.reason);
    });
}
