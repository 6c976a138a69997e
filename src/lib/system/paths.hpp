// The spelling of paths.
#pragma once

#include <string>

namespace edhs {

/// With its trailing slash.
std::string directory_of(const std::string& path);

bool is_link(const std::string& path);

/// Where `path` leads, whether or not a file is there.
std::string behind_links(std::string path);

/// Whether two paths spell one name in one folder. Other names of the file, such as links to it, do not.
bool is_same_entry(const std::string& one, const std::string& other);

/// A hidden, random name in the folder of `path`.
std::string fresh_name_beside(const std::string& path);

}  // namespace edhs
