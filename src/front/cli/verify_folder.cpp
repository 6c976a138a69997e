// `edhs verify --folder`: a folder against its signed list.
#include "cli/console.hpp"
#include "cli/verify_modes.hpp"

namespace edhs::cli {
namespace {

std::string folder_list_path(const VerifyArguments& arguments) {
    return *arguments.folder + (arguments.folder->ends_with('/') ? "" : "/") + std::string(kFolderListName);
}

void settle_folder(VerifyArguments& arguments) {
    refuse_usage(!arguments.files.empty(), "--folder takes no FILE",
                 "to verify some files of a list, use --check");
    refuse_usage(arguments.signature.is_inline(), "a folder's signature cannot be given inline",
                 "pass -s FILE");
    if (arguments.suffix) arguments.signature.name_file(folder_list_path(arguments) + *arguments.suffix);
}

void run_folder(const VerifyArguments& arguments, SignatureChecker& checker, VerifyReport& report) {
    const FolderResult result = verify_folder(
        checker, *arguments.folder,
        {.signature_path = arguments.signature.given() ? arguments.signature.paths().front() : "",
         .ignore_missing = arguments.ignore_missing,
         .threads = arguments.threads.threads()});
    for (const std::string& path : result.other_signatures)
        note("passed over " + path + ", another signature of the list");
    report.add_list(folder_list_path(arguments), result.signature, result.files);
}

}  // namespace

const VerifyMode kVerifyFolder{settle_folder, run_folder};

}  // namespace edhs::cli
