#include "trust/container.hpp"

#include <algorithm>

namespace edhs {

extern const Container kBareContainer, kMinisignContainer, kSignifyContainer, kSshsigContainer;

namespace {

constexpr const Container* kContainers[] = {&kBareContainer, &kMinisignContainer, &kSignifyContainer,
                                            &kSshsigContainer};

const char* described(Feature feature) {
    switch (feature) {
        case Feature::domain: return "variant or context";
        case Feature::truncation: return "truncated form";
        case Feature::name_space: return "namespace";
        case Feature::trusted_comment: return "trusted comment";
        case Feature::legacy: return "legacy form";
        case Feature::embedding: return "embedded message";
    }
    return "";
}

template <class T>
bool holds(std::span<const T> all, T one) {
    return std::ranges::find(all, one) != all.end();
}

}  // namespace

const Container& container_of(SignatureFormat format) {
    for (const Container* container : kContainers) {
        if (container->format == format) return *container;
    }
    return kBareContainer;
}

const Container* recognise_container(std::string_view text) {
    for (const Container* container : kContainers) {
        if (container->recognises(text)) return container;
    }
    return nullptr;
}

void require_feature(SignatureFormat format, Feature feature) {
    if (holds(container_of(format).features, feature)) return;
    std::string hint = "leave it out";
    for (const Container* container : kContainers) {
        if (holds(container->features, feature))
            hint += ", or use " + family_of(container->format) + " signatures";
    }
    throw Error(ErrorKind::bad_argument, family_of(format) + " signatures have no " + described(feature),
                hint);
}

void require_scheme(SignatureFormat format, Scheme scheme) {
    const std::span<const Scheme> schemes = container_of(format).schemes;
    if (holds(schemes, scheme)) return;
    std::string names;
    for (const Scheme known : schemes) names += (names.empty() ? "" : " and ") + std::string(name(known));
    throw Error(
        ErrorKind::unsupported,
        family_of(format) + " signatures are for " + names + " keys, not " + std::string(name(scheme)),
        "use a bare signature, or another key");
}

Error malformed_signature(SignatureFormat format, const std::string& cause) {
    return {ErrorKind::malformed, "malformed " + std::string(name(format)) + " signature: " + cause,
            "check that the file is whole and unedited"};
}

}  // namespace edhs
