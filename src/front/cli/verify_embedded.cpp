// `edhs verify --embedded`: the message inside a signify signature.
#include "cli/outputs.hpp"
#include "cli/verify_modes.hpp"

namespace edhs::cli {
namespace {

void settle_embedded(VerifyArguments& arguments) {
    refuse_usage(arguments.signature.is_inline(), "an embedded message cannot be given inline",
                 "pass -s FILE");
    if (!arguments.signature.given()) arguments.signature.name_file(arguments.take_first_file());
    refuse_usage(!arguments.files.empty(), "--embedded reads one signature", "name it with -s");
}

void run_embedded(const VerifyArguments& arguments, SignatureChecker& checker, VerifyReport& report) {
    std::optional<MessageOutput> output;
    const Sink write = [&](ByteView piece) {
        if (!output && (arguments.output || !arguments.json)) output.emplace(arguments.output.value_or("-"));
        if (output) output->write(piece);
    };
    const CheckResult result = arguments.with_signature([&](Message signature, const std::string& path) {
        return checker.open_embedded(signature, write, path);
    });
    if (result.valid()) write({});  // An empty message makes a file too.
    if (output) output->commit();
    report.add(arguments.signature.paths().front(), result);
}

}  // namespace

const VerifyMode kVerifyEmbedded{settle_embedded, run_embedded};

}  // namespace edhs::cli
