// The arguments that all searches for dropped bits take.
#pragma once

#include "edhs/truncate.hpp"
#include "python/arguments.hpp"

namespace edhs::python {

struct Search {
    UntruncateOptions options;
    std::optional<unsigned> max_bits;  ///< If the caller gave it.
};

inline std::optional<unsigned> depth_of(std::optional<std::int64_t> max_bits) {
    return max_bits ? std::optional(count_of(*max_bits, "max_bits")) : std::nullopt;
}

/// Lets Ctrl-C end a deep search.
inline void check_signals(double /*fraction*/) {
    const nb::gil_scoped_acquire held;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

/// Binds `search(arguments, search, leading...)`, whose leading arguments have the given `names`.
template <class Result, class... Leading, class... Names>
void add_search(nb::module_& module, const char* name, const char* doc,
                Result (*search)(Arguments&, const Search&, Leading...), Names... names) {
    const auto call = [search](Leading... leading, std::optional<std::int64_t> max_bits, bool fold,
                               const std::string& policy, nb::handle context, const Name& variant,
                               std::int64_t threads, const SearchTable* table) {
        Arguments arguments;
        const std::optional<unsigned> depth = depth_of(max_bits);
        const UntruncateOptions options{.max_bits = depth.value_or(UntruncateOptions().max_bits),
                                        .fold = fold,
                                        .domain = arguments.domain(context, variant),
                                        .policy = parse_policy(policy),
                                        .threads = std::max(count_of(threads, "threads"), 1U),
                                        .table = table,
                                        .progress = check_signals};
        return search(arguments, {options, depth}, leading...);
    };
    module.def(name, call, names..., "max_bits"_a = nb::none(), nb::kw_only(), "fold"_a = false,
               "policy"_a = "default", "context"_a = nb::none(), "variant"_a = nb::none(), "threads"_a = 1,
               "table"_a = nb::none(), doc);
}

}  // namespace edhs::python
