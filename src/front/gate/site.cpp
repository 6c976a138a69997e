#include "gate/site.hpp"

#include <filesystem>

#include "edhs/codec.hpp"
#include "edhs/files.hpp"
#include "hash/sha2.hpp"
#include "system/platform.hpp"

namespace edhs::gate {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLargestSite = std::size_t{64} << 20;

const char* type_of(const fs::path& path) {
    constexpr std::pair<std::string_view, const char*> kTypes[] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".wasm", "application/wasm"},
        {".png", "image/png"},
        {".svg", "image/svg+xml"},
        {".ico", "image/x-icon"},
    };
    const std::string name = path.filename();
    for (const auto& [ending, type] : kTypes) {
        if (name.ends_with(ending)) return type;
    }
    if (name == "manifest.json") return "application/manifest+json";  // Other JSON could be a secret key.
    return name.starts_with("LICENSE") || name == "NOTICE" ? "text/plain; charset=utf-8" : nullptr;
}

bool has_page(const fs::path& folder) {
    std::error_code ignored;
    return fs::is_regular_file(folder / "index.html", ignored);
}

}  // namespace

PublicFile::PublicFile(std::string content, const char* type)
    : content_(std::make_shared<const std::string>(std::move(content))),
      type_(type),
      tag_(to_hex(Sha256::of(bytes_of(*content_))).substr(0, 32)) {}

Response PublicFile::answer(const Request& request) const {
    const bool is_cached = request.header("If-None-Match").find(tag_) != std::string_view::npos;
    return {.status = is_cached ? 304U : 200U,
            .type = type_,
            .body = content_,
            .headers = {{"ETag", '"' + tag_ + '"'}, {"Cache-Control", "no-cache"}}};
}

Site load_site(const std::string& folder) {
    if (!has_page(folder)) {
        throw Error(ErrorKind::read, folder + " has no index.html", "give --site the folder of the page");
    }
    Site site;
    std::size_t room = kLargestSite;
    for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
        const fs::path& path = entry->path();
        const char* type = type_of(path);
        if (path.filename().string().starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (type != nullptr && entry->is_regular_file() && !entry->is_symlink()) {
            if (entry->file_size() > room)
                throw Error(ErrorKind::limit, folder + " has more than 64 MiB to serve");
            const Bytes content = InputFile(path).read_all(room, "file of the page");
            room -= content.size();
            site.try_emplace("/" + path.lexically_relative(folder).string(), std::string(text_of(content)),
                             type);
        }
    }
    return site;
}

std::optional<std::string> installed_site() {
    const fs::path programs = fs::path(program_path()).parent_path();
    for (const fs::path& folder : {programs.parent_path() / "share/edhs/web", programs / "web"}) {
        if (!programs.empty() && has_page(folder)) return folder;
    }
    return std::nullopt;
}

}  // namespace edhs::gate
