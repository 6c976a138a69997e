#include <regex.h>
#include <sodium.h>

#include <memory>

#include "base/text.hpp"
#include "bench/inputs.hpp"
#include "bench/row.hpp"
#include "edhs/error.hpp"

namespace edhs::bench {

// Each is defined in the file of its name.
void add_batch_rows(Rows& rows);
void add_verify_rows(Rows& rows);
void add_ed448_rows(Rows& rows);
void add_halving_rows(Rows& rows);
void add_inversion_rows(Rows& rows);
void add_p256_rows(Rows& rows);
void add_sign_rows(Rows& rows);
void add_truncation_rows(Rows& rows, bool with_slow);

Rows all_rows(bool with_slow) {
    Rows rows;
    // Signing.
    add_sign_rows(rows);

    // Ed25519 verification.
    rows.push_back(reference_row());
    add_verify_rows(rows);

    // Ed448 verification.
    add_ed448_rows(rows);

    // P-256 verification.
    add_p256_rows(rows);

    // Scalars.
    add_halving_rows(rows);
    add_inversion_rows(rows);

    // Batches.
    add_batch_rows(rows);

    // Truncation.
    add_truncation_rows(rows, with_slow);

    return rows;
}

Row reference_row() {
    const auto set_up = [] {
        const auto call = [&inputs = shared_inputs()](std::size_t i) {
            const Signed& input = inputs[i];
            return crypto_sign_verify_detached(input.signature.data(), input.message.data(),
                                               input.message.size(), input.key.data()) == 0;
        };
        return Workload{call, kInputCount};
    };
    return {std::string(kReferenceRow), set_up};
}

std::function<bool(const std::string&)> row_filter(const std::string& filter) {
    // POSIX would take \d for the letter.
    std::string pattern = filter;
    for (std::size_t at = 0; (at = pattern.find("\\d", at)) != std::string::npos;)
        pattern.replace(at, 2, "[0-9]");

    auto compiled = std::make_unique<regex_t>();
    if (const int code = regcomp(compiled.get(), pattern.c_str(), REG_EXTENDED | REG_NOSUB); code != 0) {
        std::array<char, 128> cause{};
        regerror(code, compiled.get(), cause.data(), cause.size());
        throw Error(ErrorKind::bad_argument,
                    "the filter " + quoted_text(filter) + " is no regular expression: " + cause.data(),
                    "write it as for grep -E, such as '^verify/' or 'halve|invert'");
    }
    const std::shared_ptr<regex_t> regex(compiled.release(), [](regex_t* used) {
        regfree(used);
        delete used;
    });
    return
        [regex](const std::string& name) { return regexec(regex.get(), name.c_str(), 0, nullptr, 0) == 0; };
}

}  // namespace edhs::bench
