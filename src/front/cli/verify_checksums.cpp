// `edhs verify --check`: a signed list of checksums, and then its files.
#include <unistd.h>

#include <algorithm>

#include "cli/console.hpp"
#include "cli/verify_modes.hpp"
#include "system/file_identity.hpp"
#include "system/paths.hpp"
#include "trust/checksum_list.hpp"
#include "trust/checksums.hpp"

namespace edhs::cli {
namespace {

/// Whether the FILE of --check is the list, and not its signature.
bool names_list(const std::string& path, const Suffixes& suffixes) {
    if (path == "-" || !identity_of(path)) return false;
    try {
        return !parse_checksum_list(read_checksum_file(path)).empty();
    } catch (const Error&) {
        InputFile file(path);  // It may be a damaged list, of which its signature will tell.
        return !is_signature_file(file) && !signatures_beside(path, suffixes).empty();
    }
}

/// Afterwards a signature is given, or else a list that has its own beside it.
void settle_checksums(VerifyArguments& arguments) {
    refuse_usage(arguments.signature.is_inline() && !arguments.list,
                 "an embedded message cannot be given inline",
                 "pass -s FILE, or name the list with --list FILE");
    if (arguments.signature.given()) return;
    const std::string first = arguments.take_first_file();
    if (!arguments.list && names_list(first, arguments.suffixes())) {
        arguments.list = first;
        return;
    }
    refuse_usage(arguments.suffix.has_value(), "--suffix is for signatures beside their files",
                 "leave it out");
    arguments.signature.name_file(first);
}

std::string list_beside_signature(const std::string& path) {
    const std::size_t dot = path.rfind('.'), start = path.rfind('/') + 1;
    if (dot != std::string::npos && dot > start) return path.substr(0, dot);
    throw Error(ErrorKind::bad_argument, "the signature is detached, or the list that it embeds is empty",
                "name the list with --list FILE");
}

/// Stores in `source` the file that holds the list.
SignedChecksums read_by_signature(const VerifyArguments& arguments, const SignatureChecker& checker,
                                  std::string& source) {
    source = arguments.signature.is_inline() ? "" : arguments.signature.paths().front();
    const auto read_list = [&] {
        source = arguments.list ? *arguments.list : list_beside_signature(source);
        return hinting(ErrorKind::read, "name the list with --list FILE",
                       [&] { return read_checksum_file(source); });
    };
    return arguments.with_signature([&](Message signature, const std::string& path) {
        return arguments.list ? read_signed_checksums(checker, signature, read_list(), path)
                              : read_signed_checksums(checker, signature, read_list, path);
    });
}

/// People make a list in its own folder, or from the one above. If files are in both places, a good copy in
/// one must not answer for a bad one in the other.
std::string root_of_list(const std::string& list, std::span<const Checksum> entries) {
    std::string folder = directory_of(list);
    if (is_same_entry(folder + ".", "./.")) return {};
    const std::string beside = folder;
    const auto holds_any = [&](const std::string& prefix) {
        return std::ranges::any_of(entries, [&](const Checksum& entry) {
            return !entry.path.starts_with('/') && access((prefix + entry.path).c_str(), F_OK) == 0 &&
                   !is_same_entry(beside + entry.path, "./" + entry.path);
        });
    };
    if (!holds_any(folder)) return {};
    if (folder.size() > 1) folder.pop_back();
    if (!holds_any("./")) return folder;
    throw Error(ErrorKind::ambiguous, "files that " + list + " names are both here and in " + folder,
                "say which are meant, with --root " + folder + " or --root .");
}

void run_checksums(const VerifyArguments& arguments, SignatureChecker& checker, VerifyReport& report) {
    const bool by_signature = arguments.signature.given();
    std::string source = arguments.list.value_or("");
    const SignedChecksums list = by_signature ? read_by_signature(arguments, checker, source)
                                              : read_checksums_beside(checker, source, arguments.suffixes());
    if (!list.signature.valid()) return report.add(source, list.signature);

    ListedFilesOptions options{.root = arguments.root.value_or(""),
                               .only = arguments.files,
                               .ignore_missing = arguments.ignore_missing,
                               .threads = arguments.threads.threads()};
    // In `--check -s SUMS.sig SUMS`, the FILE is the list itself.
    if (options.only.size() == 1 && is_same_entry(options.only.front(), source)) options.only.clear();
    if (!arguments.root) options.root = root_of_list(source, list.entries);
    report.add_list(source, list.signature, check_listed_files(list.entries, options));
}

}  // namespace

const VerifyMode kVerifyChecksums{settle_checksums, run_checksums};

}  // namespace edhs::cli
