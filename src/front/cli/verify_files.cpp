// `edhs verify FILE...`: files against the signature that is given, or those beside them.
#include <algorithm>

#include "cli/console.hpp"
#include "cli/verify_modes.hpp"

namespace edhs::cli {
namespace {

void settle_files(VerifyArguments& arguments) {
    Texts& files = arguments.files;
    if (files.empty()) files = {"-"};
    refuse_usage(arguments.signature.given() && files.size() > 1, "one signature was given for several files",
                 "leave it out, and each FILE is checked against FILE.sig");
    refuse_usage(!arguments.signature.given() && std::ranges::count(files, "-") != 0,
                 "no signature was given for stdin",
                 "pass -s FILE or -S TEXT, or name a FILE that has a FILE.sig");
}

FileOutcome check_given_signature(const VerifyArguments& arguments, const SignatureChecker& checker) try {
    InputFile message(arguments.files.front());
    return {.result = arguments.with_signature([&](Message signature, const std::string& path) {
        return checker.check(signature, message, path);
    })};
} catch (const Error& error) {
    return {.error = error};
}

void run_files(const VerifyArguments& arguments, SignatureChecker& checker, VerifyReport& report) {
    const auto add = [&](const std::string& path, const FileOutcome& outcome) {
        outcome.error ? report.add(path, *outcome.error) : report.add(path, outcome.result);
    };
    if (arguments.signature.given())
        return add(arguments.files.front(), check_given_signature(arguments, checker));
    const std::size_t passed_over = check_all_beside(checker, arguments.files, arguments.suffixes(), add);
    if (passed_over != 0) note("passed over " + counted(passed_over, "signature") + " of the other files");
}

}  // namespace

const VerifyMode kVerifyFiles{settle_files, run_files};

}  // namespace edhs::cli
