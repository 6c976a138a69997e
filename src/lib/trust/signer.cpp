#include "base/saved_text.hpp"
#include "sign/rereadable.hpp"
#include "trust/bare.hpp"
#include "trust/saved_signature.hpp"

namespace edhs {

FileSigner::FileSigner(const KeyFile& key, SigningOptions options)
    : key_(&key), options_(std::move(options)) {
    if (!key.secret_key) throw Error(ErrorKind::bad_argument, "this is a public key, which cannot sign");
    const SignatureFormat format = options_.format.value_or(usual_signature_format(key.format));
    options_.format = format;
    const std::pair<bool, Feature> asked[] = {
        {options_.domain.has_value(), Feature::domain},
        {options_.dropped_bits != 0 || options_.fold, Feature::truncation},
        {options_.name_space.has_value(), Feature::name_space},
        {options_.trusted_comment.has_value(), Feature::trusted_comment},
        {options_.legacy, Feature::legacy},
        {options_.embedded, Feature::embedding}};
    for (const auto& [given, feature] : asked) {
        if (given) require_feature(format, feature);
    }
    require_scheme(format, key.public_key.scheme());
    container_of(format).check(key.public_key.scheme(), options_);
}

void FileSigner::sign(Message message, std::string_view path, const Sink& write) const {
    const Container& container = container_of(options_.format.value());
    if (!options_.embedded) return write(container.seal(*key_, message, path, options_));
    Rereadable copy(message, Rereadable::Copy::always);
    write(container.seal(*key_, copy.from_start(), path, options_));
    copy.from_start().feed(write);
}

Bytes FileSigner::sign(Message message, std::string_view path) const {
    Bytes file;
    sign(message, path, [&](ByteView piece) { file.insert(file.end(), piece.begin(), piece.end()); });
    return file;
}

bool is_signature_file(Message file) {
    const SavedSignature saved(file);
    if (saved.embeds()) return true;
    try {
        const std::string text = decode_text(saved.whole());
        const Container* container = recognise_container(text);
        return container != nullptr ? container->parse(text, {}) != nullptr
                                    : is_bare_signature(saved.whole());
    } catch (const Error&) {
        return false;
    }
}

}  // namespace edhs
