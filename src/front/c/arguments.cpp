#include "c/arguments.hpp"

#include <algorithm>

#include "base/domain.hpp"
#include "format/protocol.hpp"

namespace edhs::capi {
namespace {

static_assert(EDHS_ED448 == int(Scheme::ed448) && EDHS_P256 == int(Scheme::p256));
static_assert(EDHS_VARIANT_CTX == int(Variant::ctx) && EDHS_VARIANT_PH == int(Variant::ph));
static_assert(EDHS_POLICY_RFC8032 == int(Policy::rfc8032) && EDHS_POLICY_ZIP215 == int(Policy::zip215) &&
              EDHS_POLICY_LIBSODIUM == int(Policy::libsodium) && EDHS_POLICY_OPENSSL == int(Policy::openssl));

template <class Enum>
Enum constant(int value, Enum last, const char* what) {
    if (value < 0 || value > static_cast<int>(last))
        throw Error(ErrorKind::bad_argument, std::to_string(value) + " is no " + what);
    return static_cast<Enum>(value);
}

}  // namespace

void refuse_null(const char* what) {
    throw Error(ErrorKind::bad_argument, std::string(what) + " is a null pointer");
}

ByteView view(const void* data, std::size_t size, const char* what) {
    if (data == nullptr && size != 0) refuse_null(what);
    return {static_cast<const std::uint8_t*>(data), size};
}

Scheme scheme_of(int value) { return constant(value, Scheme::p256, "scheme"); }
Policy policy_of(int value) { return constant(value, Policy::openssl, "policy"); }

bool has_flag(unsigned flags, unsigned flag) {
    if ((flags & ~flag) != 0) throw Error(ErrorKind::bad_argument, "unknown flags: " + std::to_string(flags));
    return flags == flag;
}

Domain domain_of(const edhs_domain* domain) {
    if (domain == nullptr) return {};
    return {constant(domain->variant, Variant::ph, "variant"),
            view(domain->context, domain->context_size, "the context")};
}

Domain domain_of(const edhs_signed& item) {
    const edhs_domain domain{item.context, item.context_size, item.variant};
    return domain_of(&domain);
}

PublicKey key_of(const edhs_signed& item) {
    return {scheme_of(item.scheme), view(item.public_key, item.public_key_size, "the public key")};
}

ByteView signature_of(const edhs_signed& item) {
    return view(item.signature, item.signature_size, "the signature");
}

ByteView message_of(const edhs_signed& item) { return view(item.message, item.message_size, "the message"); }

BatchEntry entry_of(const edhs_signed* item) {
    const edhs_signed& given = required(item, "the item");
    return {key_of(given), signature_of(given), message_of(given), domain_of(given)};
}

VerifyOptions verify_options(Scheme scheme, const Domain& domain, int policy) {
    const VerifyOptions options{domain, policy_of(policy)};
    check_options(scheme, options);
    return options;
}

const KeyFile& bare_key(const edhs_key* key) {
    const KeyFile& file = required(key, "the key").file;
    if (!key->bare) require_key_takes(file.format, SignatureFormat::raw);
    return file;
}

Output::Output(std::uint8_t* data, std::size_t* size)
    : data_(data), size_(required(size, "the output's size")), room_(std::exchange(size_, 0)) {
    view(data, room_, "the output");
}

int Output::write(ByteView bytes) {
    size_ = bytes.size();
    if (size_ > room_) return fail(EDHS_ERROR, EDHS_KIND_NO_ROOM, "the output has too little room");
    std::ranges::copy(bytes, data_);
    return EDHS_OK;
}

}  // namespace edhs::capi
