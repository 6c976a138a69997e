#include "cli/verify_arguments.hpp"

#include "base/domain.hpp"
#include "cli/console.hpp"
#include "system/descriptors.hpp"

namespace edhs::cli {
namespace {

constexpr std::string_view kVerifyMethodNames[] = {"auto", "dsm", "qsm"};

}  // namespace

void VerifyArguments::describe(Usage& usage) {
    usage.add({"FILE", "FILE", "Messages; stdin by default", &files});
    keys.describe(usage);
    signature.describe(usage, Formats::all);
    usage.add({"--suffix", "TEXT", "Check each FILE against FILE and TEXT alone", &suffix});
    usage.add({"--folder", "DIR", "Verify DIR/SHA256SUMS, and that DIR holds exactly its files", &folder});
    usage.add({"--check", "", "Verify a list of checksums, then its files, or just the other FILEs", &check});
    usage.add({"--list", "FILE", "With --check: the list; the signature's name less its extension by default",
               &list});
    usage.add({"--root", "DIR", "With --check: where the listed files are", &root});
    usage.add({"--ignore-missing", "", "With --folder or --check: pass over files that are not there",
               &ignore_missing});
    threads.describe(usage);
    usage.add(
        {"--embedded", "", "signify: verify the message inside the signature, then print it", &embedded});
    usage.add({"-o,--output", "FILE", "With --embedded: write the message here", &output});
    usage.add({"--force", "", "With -o: write even over a file that holds a key", &force});
    domain.describe(usage);
    policy.describe(usage);
    usage.add({"--method", "NAME", "How to evaluate Ed25519; it never changes a verdict", &method, false,
               kVerifyMethodNames});
    usage.add(
        {"--namespace", "NAME", "sshsig: what the signature must be for; file by default", &name_space});
    usage.add(
        {"--no-legacy", "", "minisign: take only prehashed signatures, as minisign -H does", &no_legacy});
    usage.add({"--json", "", "Print one JSON object for each file", &json});
    usage.add({"-q,--quiet", "", "Print no verdicts; the exit status tells", &quiet});
}

void VerifyArguments::check_flags() const {
    refuse_usage(json && quiet, "--json and --quiet were both given", "give one of them");
    refuse_usage(embedded && check, "--embedded and --check were both given", "give one of them");
    refuse_usage(folder && (embedded || check), "--folder goes with neither --embedded nor --check",
                 "give one of them");
    refuse_usage(output && !embedded, "-o is for the message of --embedded", "leave it out");
    refuse_usage(force && !output, "--force is for -o", "leave it out");
    refuse_usage(json && output == "-", "--json and the message cannot share stdout", "give -o a file");
    refuse_usage((list || root) && !check, "--list and --root are for --check", "add it, or leave them out");
    refuse_usage((ignore_missing || threads.given()) && !check && !folder,
                 "--ignore-missing and --threads are for --folder and --check", "leave them out");
    refuse_usage(root == "", "the name of --root is empty", "check the variable that it came from");
    refuse_usage(suffix && (signature.given() || embedded || list),
                 "--suffix is for signatures beside their files", "leave it out");
    if (signature.given()) signature.require_one();
    if (suffix) check_suffix(*suffix);
}

void VerifyArguments::check_paths() const {
    Texts inputs = signature.paths();
    for (const Texts& more : {Texts(keys.paths()), files})
        inputs.insert(inputs.end(), more.begin(), more.end());
    if (list) inputs.push_back(*list);
    refuse_shared_stdin(inputs);
    refuse_to_overwrite("-", inputs);
    if (!output) return;
    refuse_to_overwrite(*output, inputs);
    if (!force) refuse_to_replace_key(*output, "choose another name, or pass --force to replace it");
}

std::string VerifyArguments::take_first_file() {
    if (files.empty()) return "-";
    std::string first = std::move(files.front());
    files.erase(files.begin());
    return first;
}

CheckOptions VerifyArguments::check_options_for(Scheme scheme) {
    const auto chosen = parse_name<Method>(kVerifyMethodNames, method.value_or("auto"), "method");
    naming("--method", [&] { check_options(scheme, {.method = chosen}); });
    return {.format = signature.format().format(),
            .domain = domain.given() ? std::optional(domain.domain(scheme)) : std::nullopt,
            .name_space = name_space,
            .refuse_legacy = no_legacy,
            .policy = policy.policy(scheme),
            .method = chosen,
            .at = keys.at()};
}

}  // namespace edhs::cli
