// The whole core against libsodium, and against the public vectors if they are there.
#include <sodium.h>

#include <cstring>
#include <fstream>
#include <string>

#include "device.hpp"
#include "leakage.hpp"

namespace {

using namespace bench;

// Cycles for a 32-byte message, a little above what the microcode takes.
constexpr uint32_t kSignBudget = std::array{12'000, 1'950, 3'200}[CONFIG];
constexpr uint32_t kVerifyBudget = std::array{34'000, 5'000, 8'000}[CONFIG];
constexpr bool kSmall = CONFIG == 0;

Bytes from_hex(const std::string& hex) {
    Bytes bytes(hex.size() / 2 + 1);
    CHECK(sodium_hex2bin(bytes.data(), bytes.size(), hex.data(), hex.size(), nullptr, nullptr, nullptr) == 0);
    bytes.pop_back();
    return bytes;
}

const Bytes kOrder = from_hex("edd3f55c1a631258d69cf7a2def9de1400000000000000000000000000000010");
const Bytes kNeutral = from_hex("0100000000000000000000000000000000000000000000000000000000000000");
const Bytes kOrderEight = from_hex("26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05");

struct Key {
    Bytes seed = random_bytes(32), public_key = Bytes(32), secret = Bytes(64);

    Key() { crypto_sign_seed_keypair(public_key.data(), secret.data(), seed.data()); }

    Bytes sign(const Bytes& message) const {
        Bytes signature(64);
        crypto_sign_detached(signature.data(), nullptr, message.data(), message.size(), secret.data());
        return signature;
    }

    bool verifies(const Bytes& signature, const Bytes& message) const {
        return signature.size() == 64 && crypto_sign_verify_detached(signature.data(), message.data(),
                                                                     message.size(), public_key.data()) == 0;
    }
};

Bytes reduce(const Bytes& wide) {
    Bytes scalar(32);
    crypto_core_ed25519_scalar_reduce(scalar.data(), wide.data());
    return scalar;
}

// scalar * B + torsion * (a point of order 8)
Bytes point(const Bytes& scalar, int torsion = 0) {
    Bytes sum(32);
    if (crypto_scalarmult_ed25519_base_noclamp(sum.data(), scalar.data()) != 0) sum = kNeutral;
    for (int i = 0; i < torsion; ++i)
        CHECK(crypto_core_ed25519_add(sum.data(), sum.data(), kOrderEight.data()) == 0);
    return sum;
}

// Whether the device accepts the signature that satisfies the cofactored equation for these encodings of a*B
// and r*B.
bool accepts_crafted(Device& device, const Bytes& a, const Bytes& key, const Bytes& r,
                     const Bytes& commitment) {
    const Bytes message = random_bytes(5), hashed = commitment + key + message;
    Bytes digest(64), s(32);
    crypto_hash_sha512(digest.data(), hashed.data(), hashed.size());
    crypto_core_ed25519_scalar_mul(s.data(), reduce(digest).data(), a.data());
    crypto_core_ed25519_scalar_add(s.data(), s.data(), r.data());
    return device.accepts(commitment + s, key, message);
}

void agrees_with_libsodium(Device& device) {
    // Around the last length that leaves room for the padding, and the block's end, behind 32 and 64 bytes.
    for (const size_t length : {0, 47, 48, 64, 79, 80, 96, 1000}) {
        const Key key;
        const Bytes message = random_bytes(length);
        CHECK(device.keygen(key.seed).output == key.public_key);
        CHECK(device.accepts(key.sign(message), key.public_key, message));
        CHECK(device.sign(message).output == key.sign(message));
    }
}

void multiplies_the_base_by_extreme_scalars(Device& device) {
    Bytes top(32), below_top(32, 0xff), order_less_one = kOrder;
    top[31] = 0x10, below_top[31] = 0x0f, order_less_one[0] -= 1;
    // No seed that anyone can find gives these, so they are put in place of the key's.
    for (const Bytes& scalar : {Bytes(32), top, below_top, order_less_one}) {
        bool set = false;
        device.each_cycle = [&] {
            if (set) std::memcpy(device.core().rootp->edhs_core__DOT__comb_q.data(), scalar.data(), 32);
            set = device.op() == Op::set_comb;
        };
        CHECK(device.keygen(random_bytes(32)).output == point(scalar));
    }
    device.each_cycle = nullptr;
}

void rejects_damage(Device& device) {
    const Key key;
    const Bytes message = random_bytes(32), whole = key.sign(message) + key.public_key + message;
    for (const size_t bit : {3, 255, 256, 500, 511, 520, 767, 1023}) {
        Bytes damaged = whole;
        damaged[bit / 8] ^= 1 << bit % 8;
        CHECK(device.run(Command::verify, ended(damaged)).status == Status::invalid);
    }
    Bytes unreduced = key.sign(message);
    sodium_add(&unreduced[32], kOrder.data(), 32);
    CHECK(!device.accepts(unreduced, key.public_key, message));
}

void follows_the_default_policy(Device& device) {
    const Bytes a = reduce(random_bytes(64)), r = reduce(random_bytes(64)), zero(32);
    for (const int torsion : {0, 1, 2, 4}) {
        CHECK(accepts_crafted(device, a, point(a, torsion), r, point(r, 7 - torsion)));
        CHECK(accepts_crafted(device, a, point(a), zero, point(zero, torsion)));
        CHECK(!accepts_crafted(device, zero, point(zero, torsion), r, point(r)));
    }
    // The neutral point with y = p + 1 or a negative zero for x, and a point of order 4 with y = p.
    for (const char* encoding : {"eeffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
                                 "0100000000000000000000000000000000000000000000000000000000000080",
                                 "edffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f"}) {
        CHECK(!accepts_crafted(device, a, point(a), zero, from_hex(encoding)));
    }
}

void refuses_a_message_that_changes(Device& device) {
    const Key key;
    const Bytes message = random_bytes(100);
    Bytes flipped = message;
    flipped.back() ^= 1;
    device.keygen(key.seed);
    for (const Bytes& second : {flipped, message + Bytes(1), Bytes()}) {
        device.protect = second.empty();
        const Outcome outcome = device.sign(message, second);
        CHECK(outcome.status == Status::message_changed && outcome.output.empty());
    }
    device.protect = false;
    CHECK(device.sign(message).output == key.sign(message));
}

void protected_signatures_vary_and_verify(Device& device) {
    const Bytes message = random_bytes(32);
    for (const bool protected_keygen : {false, true}) {
        const Key key;
        device.protect = protected_keygen;
        CHECK(device.keygen(key.seed).output == key.public_key);
        device.protect = true;
        const Outcome first = device.sign(message), second = device.sign(message);
        CHECK(key.verifies(first.output, message) && key.verifies(second.output, message));
        CHECK(first.output != second.output && first.entropy_taken == 128);

        device.stuck_entropy = true;
        CHECK(key.verifies(device.sign(message).output, message));
        device.stuck_entropy = device.protect = false;
        const Outcome plain = device.sign(message);
        CHECK(plain.output == key.sign(message) && plain.entropy_taken == 0);
    }
}

void takes_the_same_steps_for_every_key(Device& device, int keys) {
    for (const bool protect : {false, true}) {
        device.protect = protect;
        std::vector<unsigned> expected, steps;
        device.each_cycle = [&] {
            steps.push_back(device.program_counter() << 8 | static_cast<unsigned>(device.op()));
        };
        for (int i = 0; i < keys; ++i) {
            steps.clear();
            device.keygen(i == 0 ? Bytes(32) : i == 1 ? Bytes(32, 0xff) : random_bytes(32));
            device.sign(random_bytes(32));
            if (i == 0) expected = steps;
            CHECK(steps == expected);
        }
    }
    device.each_cycle = nullptr;
    device.protect = false;
}

void counts_the_same_cycles_under_stalls(Device& device) {
    const Key key;
    const Bytes message = random_bytes(300);
    std::array<std::vector<uint32_t>, 2> cycles;
    device.protect = true;
    for (const bool stall : {false, true}) {
        device.stall = stall;
        const Outcome made = device.keygen(key.seed), signature = device.sign(message);
        const Outcome verdict = device.verify(key.sign(message), key.public_key, message);
        CHECK(made.output == key.public_key && key.verifies(signature.output, message) &&
              verdict.status == Status::ok);
        cycles[stall ? 1 : 0] = {made.cycles, signature.cycles, verdict.cycles};
    }
    CHECK(cycles[0] == cycles[1]);
    device.stall = device.protect = false;
}

void survives_cancellation(Device& device) {
    const Key key;
    const Bytes message = random_bytes(200);
    const auto cancel_after = [&](long cycles, Command command, const Beats& input) {
        device.each_cycle = [&] { device.core().cancel = cycles-- == 0; };
        const Outcome outcome = device.run(command, input);
        device.each_cycle = nullptr;
        CHECK(outcome.status == Status::aborted && outcome.output.empty());
    };
    cancel_after(300, Command::keygen, beats(key.seed));
    CHECK(!device.core().key_loaded && device.run(Command::sign, {}).status == Status::no_key);

    device.keygen(key.seed);
    cancel_after(1000, Command::verify, beats(message));
    device.protect = true;
    for (const long cycles : {0, 60, 250, 450, 2500}) cancel_after(cycles, Command::sign, ended(message));
    CHECK(key.verifies(device.sign(message).output, message));
    device.protect = false;
    CHECK(device.sign(message).output == key.sign(message));
}

// After a reset or CmdClear, not one bit of the model may depend on the key that it held.
void forgets_the_key(Device& device) {
    const auto snapshot = [&] { return std::vector<uint64_t>(device.state().begin(), device.state().end()); };
    const Bytes message = random_bytes(32);
    for (const long limit : {-1L, 100L, kSmall ? 7000L : 1200L}) {
        std::array<std::vector<uint64_t>, 2> before, after;
        device.protect = limit > 100;
        for (size_t i = 0; i < 2; ++i) {
            device.keygen(random_bytes(32));
            device.run(Command::sign, ended(message, ended(message)), limit);
            before[i] = snapshot();
            if (limit < 0) CHECK(device.run(Command::clear, {}).status == Status::ok);
            if (limit >= 0) device.reset();
            after[i] = snapshot();
            CHECK(device.run(Command::sign, {}).status == Status::no_key);
        }
        CHECK(before[0] != before[1] && after[0] == after[1]);
    }
    device.protect = false;
}

void keeps_within_its_cycles(Device& device, int samples) {
    uint64_t verifying = 0;
    uint32_t least = UINT32_MAX, most = 0;
    for (int i = 0; i < samples; ++i) {
        const Key key;
        const Bytes message = random_bytes(32);
        const Outcome outcome = device.verify(key.sign(message), key.public_key, message);
        CHECK(outcome.status == Status::ok);
        verifying += outcome.cycles;
        least = std::min(least, outcome.cycles), most = std::max(most, outcome.cycles);
    }
    std::printf("  verify: mean %.0f, from %u to %u\n", static_cast<double>(verifying) / samples, least,
                most);
    CHECK(verifying / samples <= kVerifyBudget);

    for (const bool protect : {true, false}) {
        device.protect = protect;
        const uint32_t keygen = device.keygen(random_bytes(32)).cycles,
                       sign = device.sign(random_bytes(32)).cycles;
        std::printf("  protection %s: keygen %u, sign %u\n", protect ? "on" : "off", keygen, sign);
        CHECK(protect || sign <= kSignBudget);
    }
}

void leaks_only_when_unprotected(Device& device, int traces_per_class, double mark) {
    for (const bool protect : {true, false}) {
        device.protect = protect;
        const auto leaks = t_test(device, traces_per_class);
        // The challenge hash takes in the public key, which differs between the classes and is no secret.
        for (const Phase phase : {kNonce, kCommitment, kResponse})
            CHECK((leaks[phase].largest_t < mark) == protect);
    }
}

Bytes hex_field(const std::string& record, const std::string& name) {
    const size_t start = record.find('"' + name + "\":\"") + name.size() + 4;
    return from_hex(record.substr(start, record.find('"', start) - start));
}

void agrees_with_vectors(Device& device, const std::string& path, size_t stride) {
    std::ifstream file(path);
    size_t seen = 0, used = 0;
    for (std::string record; std::getline(file, record);) {
        if (seen++ % stride != 0) continue;
        const Bytes key = hex_field(record, "public_key"), message = hex_field(record, "message_hex");
        const Bytes signature = hex_field(record, "signature");
        const bool has_seed = record.find("\"seed\"") != std::string::npos;
        bool same = device.accepts(signature, key, message) ==
                    (has_seed || record.find("\"default\"") != std::string::npos);
        if (has_seed) {
            same = same && device.keygen(hex_field(record, "seed")).output == key &&
                   device.sign(message).output == signature;
        }
        if (!same) fail(path.c_str(), static_cast<int>(seen), "the device disagrees");
        ++used;
    }
    if (seen == 0) std::printf("  skipped: there is no %s\n", path.c_str());
    if (seen != 0) std::printf("  %zu of the %zu records of %s\n", used, seen, path.c_str());
}

}  // namespace

int main(int argc, char** argv) {
    const std::string mode = argc > 1 ? argv[1] : "";
    if (!(mode == "leakage" && argc == 2) && !((mode == "quick" || mode == "full") && argc == 3)) {
        std::fprintf(stderr, "usage: %s quick|full VECTOR-DIRECTORY, or %s leakage\n", argv[0], argv[0]);
        return 2;
    }
    CHECK(sodium_init() >= 0);
    std::printf("== core, %s\n", kConfigurations[CONFIG]);
    Device device;
    if (mode == "leakage") {
        RUN(leaks_only_when_unprotected, device, 500, 5.5);
        return 0;
    }

    const bool full = mode == "full";
    const std::string vectors = argv[2];
    RUN(agrees_with_libsodium, device);
    RUN(keeps_within_its_cycles, device, full ? 200 : 4);
    RUN(multiplies_the_base_by_extreme_scalars, device);
    RUN(rejects_damage, device);
    RUN(follows_the_default_policy, device);
    RUN(refuses_a_message_that_changes, device);
    RUN(protected_signatures_vary_and_verify, device);
    RUN(takes_the_same_steps_for_every_key, device, full ? 20 : 3);
    RUN(counts_the_same_cycles_under_stalls, device);
    RUN(survives_cancellation, device);
    RUN(forgets_the_key, device);
    // Few traces give t heavy tails, hence the high mark. `make leakage` takes enough to mean something.
    if (!kSmall) RUN(leaks_only_when_unprotected, device, 16, 7.0);
    RUN(agrees_with_vectors, device, vectors + "/policies.jsonl", full ? 1 : kSmall ? 29 : 13);
    RUN(agrees_with_vectors, device, vectors + "/cancelling.jsonl", full ? 1 : 19);
    RUN(agrees_with_vectors, device, vectors + "/sign-input.jsonl", full ? 1 : 101);
}
