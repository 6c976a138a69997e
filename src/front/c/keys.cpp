#include "base/names.hpp"
#include "c/arguments.hpp"
#include "edhs/signature.hpp"

namespace edhs::capi {
namespace {

KeyFormat key_format_of(const char* name) {
    return parse_name<KeyFormat>(kKeyFormatNames, &required(name, "the format"), "key format");
}

using KeyParser = KeyFile (*)(ByteView, const KeyReadOptions&);

int parse_with(KeyParser parse, edhs_key** key, const void* text, size_t size,
               const edhs_key_options* options) {
    return create(key, [&] {
        const edhs_key_options given = options != nullptr ? *options : edhs_key_options{};
        const ByteView passphrase = view(given.passphrase, given.passphrase_size, "the passphrase");
        KeyReadOptions reading;
        if (given.format != nullptr) reading.format = key_format_of(given.format);
        if (given.scheme != nullptr) reading.scheme = parse_scheme(given.scheme);
        if (given.passphrase != nullptr)
            reading.passphrase = [&] { return Secret(passphrase.begin(), passphrase.end()); };
        const bool bare = has_flag(given.flags, EDHS_BARE);
        return edhs_key{parse(view(text, size, "the key's text"), reading), bare};
    });
}

const SecretKey& secret_of(const KeyFile& file) {
    if (!file.secret_key) throw Error(ErrorKind::bad_argument, "the key is a public one, without its secret");
    return *file.secret_key;
}

class CallbackSource final : public Source {
public:
    CallbackSource(edhs_read reader, void* stream)
        : read_(&required(reader, "the reader")), stream_(stream) {}

    std::size_t read(std::span<std::uint8_t> buffer) override {
        const auto size = static_cast<std::size_t>(read_(stream_, buffer.data(), buffer.size()));
        if (size > buffer.size()) throw Error(ErrorKind::read, "the message could not be read");
        return size;
    }

private:
    edhs_read read_;
    void* stream_;
};

}  // namespace
}  // namespace edhs::capi

using namespace edhs;
using namespace edhs::capi;

int edhs_key_parse_public(edhs_key** key, const void* text, size_t size,
                          const edhs_key_options* options) noexcept {
    return parse_with(parse_public_key, key, text, size, options);
}

int edhs_key_parse_secret(edhs_key** key, const void* text, size_t size,
                          const edhs_key_options* options) noexcept {
    return parse_with(parse_secret_key, key, text, size, options);
}

int edhs_key_generate(edhs_key** key, int scheme) noexcept {
    return create(key, [&] {
        const SecretKey secret = SecretKey::generate(scheme_of(scheme));
        return edhs_key{{secret.public_key(), secret}, false};
    });
}

void edhs_key_free(edhs_key* key) noexcept { delete key; }

int edhs_key_encode_public(uint8_t* output, size_t* size, const edhs_key* key, const char* format) noexcept {
    return catching([&] {
        return Output(output, size)
            .write(encode_public_key(required(key, "the key").file, key_format_of(format)));
    });
}

int edhs_key_encode_secret(uint8_t* output, size_t* size, const edhs_key* key, const char* format,
                           const uint8_t* passphrase, size_t passphrase_size) noexcept {
    return catching([&] {
        Output out(output, size);
        const KeyFile& file = required(key, "the key").file;
        secret_of(file);
        return out.write(encode_secret_key(file, key_format_of(format),
                                           view(passphrase, passphrase_size, "the passphrase")));
    });
}

int edhs_use_key(edhs_signed* item, const edhs_key* key) noexcept {
    return catching([&] {
        required(item, "the item").public_key = nullptr;
        item->public_key_size = 0;
        const PublicKey& public_key = bare_key(key).public_key;
        require_in_date(key->file);
        item->public_key = public_key.bytes().data();
        item->public_key_size = public_key.bytes().size();
        item->scheme = static_cast<int>(public_key.scheme());
        return EDHS_OK;
    });
}

int edhs_signature_parse(uint8_t* output, size_t* size, const void* text, size_t text_size, int scheme,
                         const char* format) noexcept {
    return catching([&] {
        Output out(output, size);
        SignatureReadOptions options{.allow_truncated = true};
        if (format != nullptr) options.format = parse_signature_format(format);
        return out.write(
            parse_signature(view(text, text_size, "the signature's text"), scheme_of(scheme), options));
    });
}

int edhs_sign(uint8_t* output, size_t* size, const edhs_key* key, const uint8_t* message, size_t message_size,
              const edhs_domain* domain) noexcept {
    return catching([&] {
        Output out(output, size);
        return out.write(
            sign(secret_of(bare_key(key)), view(message, message_size, "the message"), domain_of(domain)));
    });
}

int edhs_sign_stream(uint8_t* output, size_t* size, const edhs_key* key, edhs_read read, void* stream,
                     const edhs_domain* domain) noexcept {
    return catching([&] {
        Output out(output, size);
        CallbackSource source(read, stream);
        return out.write(sign(secret_of(bare_key(key)), source, domain_of(domain)));
    });
}
