#include "cli/command.hpp"
#include "cli/console.hpp"
#include "edhs/device.hpp"

namespace edhs::cli {
namespace {

constexpr std::array<std::string_view, 2> kVectorFormats{"jsonl", "readmemh"};

class VectorsCommand final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "vectors";
        usage.summary = "Write test vectors for the accelerator";
        usage.details =
            "They hold valid signatures, each kind of invalid one, mixed-order and non-canonical points, "
            "and\n"
            "messages whose lengths lie at the edges of SHA-512's blocks. Their keys are no secret.";
        usage.examples = {"edhs vectors --count 20 --seed 7 > vectors.jsonl"};
        usage.add({.names = "--count",
                   .value = "N",
                   .help = "How many; 90 by default, which cover every kind and length",
                   .target = &count_,
                   .least = 1,
                   .most = 1'000'000'000});
        usage.add({"--seed", "N", "Which series; 0 by default", &seed_});
        usage.add({.names = "--format",
                   .value = "FORMAT",
                   .help = "JSON Lines by default, or bytes for Verilog's $readmemh",
                   .target = &format_,
                   .choices = kVectorFormats});
    }

    Exit run() override {
        const bool readmemh = format_ == "readmemh";
        for (std::uint64_t i = 0; i < count_.value_or(device::kFullVectorCount); ++i) {
            const device::Vector vector = device::make_vector(seed_.value_or(0), i);
            print(readmemh ? to_readmemh(vector) : to_json(vector));
        }
        if (readmemh) print(device::kReadmemhEnd);
        return Exit::ok;
    }

private:
    Number count_, seed_;
    Text format_;
};

}  // namespace

std::unique_ptr<Command> make_vectors() { return std::make_unique<VectorsCommand>(); }

}  // namespace edhs::cli
