#include "trust/signer.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/saved_text.hpp"
#include "edhs/files.hpp"
#include "format/key_formats.hpp"
#include "format/openpgp.hpp"
#include "sign/rereadable.hpp"
#include "system/descriptors.hpp"
#include "system/file_identity.hpp"
#include "trust/bare.hpp"
#include "trust/saved_signature.hpp"

namespace edhs {
namespace {

enum class NamedSigner : std::uint8_t { nobody, this_key, another_key };

/// A bare signature names no key, and a damaged one is of no use to anyone.
NamedSigner signer_named_in(ByteView saved, const KeyFile* key) try {
    const std::string text = decode_text(saved);
    const Container* container = recognise_container(text);
    if (container == nullptr) return NamedSigner::nobody;
    const std::unique_ptr<Envelope> envelope = container->parse(text, {});
    if (key == nullptr) return NamedSigner::another_key;
    const SignatureClaim claim = envelope->claim();
    const bool same =
        claim.id ? claim.id == id_of(*key)
                 : claim.key != nullptr && std::ranges::equal(claim.key->bytes(), key->public_key.bytes());
    return same ? NamedSigner::this_key : NamedSigner::another_key;
} catch (const Error& error) {
    return error.kind() == ErrorKind::unsupported ? NamedSigner::another_key : NamedSigner::nobody;
}

}  // namespace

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

std::string FileSigner::suffix() const {
    return options_.format == SignatureFormat::minisign ? ".minisig" : ".sig";
}

bool FileSigner::check_replaceable(const std::string& path) const { return check_replaceable_by(key_, path); }

bool check_replaceable_by(const KeyFile* key, const std::string& path) {
    if (path == "-" || descriptor_named(path) || !identity_of(path) || access(path.c_str(), R_OK) != 0)
        return false;
    InputFile file(path);
    const SavedSignature saved(file);
    if (!saved.embeds() && file.size() > kSignatureTextLimit) return false;
    const ByteView text = saved.embeds() ? saved.header() : saved.whole();
    if (is_openpgp_signature(text)) throw Error(ErrorKind::exists, path + " is an OpenPGP signature");
    const NamedSigner signer = signer_named_in(text, key);
    if (signer == NamedSigner::another_key)
        throw Error(ErrorKind::exists, path + (key != nullptr ? " is another key's signature"
                                                              : " is a signature that names its key"));
    return signer == NamedSigner::this_key;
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
