#include "support/vectors.hpp"

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "edhs/codec.hpp"
#include "support/skip.hpp"

namespace edhs::test {

std::string Vector::text(const std::string& field) const {
    const auto found = fields.find(field);
    return found == fields.end() ? "" : found->second;
}

Bytes Vector::hex(const std::string& field) const { return from_hex(text(field)).value(); }

Scheme Vector::scheme() const {
    return text("scheme").empty() ? Scheme::ed25519 : parse_scheme(text("scheme"));
}

Variant Vector::variant() const {
    return text("variant").empty() ? Variant::pure : parse_variant(text("variant"));
}

bool Vector::valid_under(Policy policy) const {
    return fields.at("valid_under").find('"' + std::string(name(policy)) + '"') != std::string::npos;
}

std::vector<Vector> load_vectors(const std::string& file) {
    const char* folder = std::getenv("EDHS_VECTORS");
    const std::string path =
        (folder != nullptr ? folder : EDHS_SOURCE_DIR "/../shared/vectors") + ("/" + file);
    std::ifstream stream(path);
    if (!stream) skip("the vectors in " + path + " are not there");
    std::vector<Vector> vectors;
    for (std::string line; std::getline(stream, line);) {
        const auto record = nlohmann::json::parse(line);
        Vector& vector = vectors.emplace_back();
        for (const auto& [field, value] : record.items()) {
            vector.fields[field] = value.is_string() ? value.get<std::string>() : value.dump();
        }
    }
    if (vectors.empty()) throw std::runtime_error(path + " is empty");
    return vectors;
}

}  // namespace edhs::test
