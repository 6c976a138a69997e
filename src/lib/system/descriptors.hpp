// File descriptors, and the errors of calls on them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "edhs/error.hpp"
#include "edhs/types.hpp"

namespace edhs {

/// An `Error` that reads "cannot ACTION NAME: " and then the cause that errno gives.
Error system_failure(ErrorKind kind, std::string_view action, std::string_view name, std::string hint = {});

/// The open descriptor that a path such as /dev/stdout or /dev/fd/3 stands for.
std::optional<int> descriptor_named(std::string_view path);

/// Writes all of `bytes`, or throws an `Error` that speaks of `name`.
void write_all(int descriptor, ByteView bytes, std::string_view name);

/// Throws if `output` is the same regular file as one of `inputs`, under any name.
void refuse_to_overwrite(const std::string& output, const std::vector<std::string>& inputs);

}  // namespace edhs
