// From C's arguments to the library's, and its results back. What is null or unknown throws `Error`.
#pragma once

#include <memory>

#include "c/status.hpp"
#include "edhs/batch.hpp"
#include "edhs/keys.hpp"

struct edhs_key {
    edhs::KeyFile file;
    bool bare;  ///< It was read with EDHS_BARE.
};

namespace edhs::capi {

[[noreturn]] void refuse_null(const char* what);

template <class T>
T& required(T* pointer, const char* what) {
    if (pointer == nullptr) refuse_null(what);
    return *pointer;
}

ByteView view(const void* data, std::size_t size, const char* what);

template <class T>
std::span<const T> items_of(const T* items, std::size_t count, const char* what) {
    if (items == nullptr && count != 0) refuse_null(what);
    return {items, count};
}

Scheme scheme_of(int value);
Policy policy_of(int value);
/// Whether `flags` is `flag`, which is the only one that it may hold.
bool has_flag(unsigned flags, unsigned flag);

Domain domain_of(const edhs_domain* domain);
Domain domain_of(const edhs_signed& item);
PublicKey key_of(const edhs_signed& item);
ByteView signature_of(const edhs_signed& item);
ByteView message_of(const edhs_signed& item);
BatchEntry entry_of(const edhs_signed* item);

/// Throws if `policy` means nothing to this scheme.
VerifyOptions verify_options(Scheme scheme, const Domain& domain, int policy);

/// The key, if it is one for bare signatures.
const KeyFile& bare_key(const edhs_key* key);

/// Sets `*object` to a new one with the contents that `make` gives, or to null.
template <class Object, class Make>
int create(Object** object, Make make) noexcept {
    return catching([&] {
        required(object, "the place for the new object") = nullptr;
        *object = std::make_unique<Object>(make()).release();
        return EDHS_OK;
    });
}

/// A caller's buffer. Its length is 0 until it is written.
class Output {
public:
    Output(std::uint8_t* data, std::size_t* size);

    /// Returns a status.
    int write(ByteView bytes);

private:
    std::uint8_t* data_;
    std::size_t& size_;
    std::size_t room_;
};

}  // namespace edhs::capi
