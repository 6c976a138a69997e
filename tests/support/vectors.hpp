// Public test vectors, which are kept outside the project: in $EDHS_VECTORS, or else in ../shared/vectors.
#pragma once

#include <map>
#include <string>

#include "edhs/types.hpp"

namespace edhs::test {

struct Vector {
    /// Strings as they are, and other values as JSON.
    std::map<std::string, std::string> fields;

    /// Empty for a field that is missing.
    [[nodiscard]] std::string text(const std::string& field) const;
    [[nodiscard]] Bytes hex(const std::string& field) const;

    [[nodiscard]] Scheme scheme() const;
    [[nodiscard]] Variant variant() const;
    [[nodiscard]] PublicKey key() const { return {scheme(), hex("public_key")}; }
    [[nodiscard]] bool valid_under(Policy policy) const;
};

/// The records of a JSON Lines file. If it is missing the case is skipped; see skip.hpp.
std::vector<Vector> load_vectors(const std::string& file);

}  // namespace edhs::test
