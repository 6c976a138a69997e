// Keyrings and answers, as C sees them.
#pragma once

#include <exception>

#include "c/arguments.hpp"
#include "edhs/gate.hpp"

struct edhs_keyring {
    edhs::Keyring keys;
    edhs::TrustOptions trust;
    std::exception_ptr failure{};  ///< Of a revocation.
};

namespace edhs::capi {

/// Throws what a revocation did, if one has failed.
const edhs_keyring& usable(const edhs_keyring* keyring);

/// What an `edhs_answer` points into.
struct AnswerText {
    Bytes message{};
    std::string signer{};
    unsigned bits = 0;
    std::string first_seen{}, gate{};
};

/// Where a caller wants an answer, if at all. It is null until it is written.
class AnswerOutput {
public:
    explicit AnswerOutput(edhs_answer** answer) noexcept;

    void write(AnswerText text);

private:
    edhs_answer** answer_;
};

/// Returns a status, and writes an answer for a genuine ticket.
int status_of(ScanAnswer scan, AnswerOutput& output);

}  // namespace edhs::capi
