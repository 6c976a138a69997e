// Verification of one signature. Everything here may be called from many threads at once.
#pragma once

#include <memory>

#include "edhs/error.hpp"
#include "edhs/message.hpp"
#include "edhs/types.hpp"

namespace edhs {

/// How the Ed25519 equation is evaluated. It changes speed, never the verdict.
enum class Method : std::uint8_t {
    automatic,
    dsm,  ///< Two full-size scalars.
    qsm,  ///< Four half-size scalars.
};

struct VerifyOptions {
    Domain domain{};
    Policy policy = Policy::standard;   ///< Ed25519 only.
    Method method = Method::automatic;  ///< Ed25519 only.
};

/// Throws `Error` for a signature of the wrong length or a domain that the scheme lacks.
/// For Ed25519 it allocates nothing.
[[nodiscard]] Verdict verify(const PublicKey& key, ByteView signature, Message message,
                             const VerifyOptions& options = {});

/// `verify` for a message that arrives in pieces. It copies what it needs from its arguments.
class Verifier {
public:
    Verifier(const PublicKey& key, ByteView signature, const VerifyOptions& options = {});
    Verifier(Verifier&&) noexcept;
    Verifier& operator=(Verifier&&) noexcept;
    ~Verifier();

    void update(ByteView piece);

    /// Ends the message. After it, `update` and `finish` throw `Error`.
    [[nodiscard]] Verdict finish();

    class State;

private:
    friend struct VerifierAccess;
    std::unique_ptr<State> state_;
};

/// An Ed25519 or P-256 key with tables of its multiples (172 KiB for Ed25519), for one who checks many
/// signatures by one issuer. Copies share the tables.
class PreparedKey {
public:
    /// Throws `Error` for a key of another scheme. A key that is no curve point makes every signature
    /// invalid.
    explicit PreparedKey(const PublicKey& key);

    [[nodiscard]] const PublicKey& key() const noexcept { return key_; }

    /// The verdict of `edhs::verify`, whose `method` has no meaning here. For Ed25519 it allocates nothing.
    [[nodiscard]] Verdict verify(ByteView signature, Message message,
                                 const VerifyOptions& options = {}) const;

    struct Tables;

private:
    friend struct PreparedKeyAccess;
    PublicKey key_;
    std::shared_ptr<const Tables> tables_;
};

}  // namespace edhs
