#include "payload/decimal.hpp"

#include <gmp.h>

namespace edhs {
namespace {

struct WholeNumber {
    WholeNumber() { mpz_init(value); }
    WholeNumber(const WholeNumber&) = delete;
    WholeNumber& operator=(const WholeNumber&) = delete;
    ~WholeNumber() { mpz_clear(value); }

    mpz_t value;
};

}  // namespace

std::string to_decimal(ByteView bytes, std::size_t length) {
    WholeNumber number;
    mpz_import(number.value, bytes.size(), 1, 1, 0, 0, bytes.data());
    std::string buffer(length + 3, '\0');
    const std::string_view digits =
        mpz_sgn(number.value) == 0 ? "" : mpz_get_str(buffer.data(), 10, number.value);
    return std::string(length - digits.size(), '0').append(digits);
}

std::optional<Bytes> from_decimal(std::string_view digits, std::size_t size) {
    WholeNumber number;
    mpz_set_str(number.value, std::string("0").append(digits).c_str(), 10);
    const std::size_t used = mpz_sgn(number.value) == 0 ? 0 : mpz_sizeinbase(number.value, 256);
    if (used > size) return std::nullopt;
    Bytes bytes(size);
    mpz_export(bytes.data() + (size - used), nullptr, 1, 1, 0, 0, number.value);
    return bytes;
}

}  // namespace edhs
