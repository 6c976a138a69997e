// The choice between back ends, made once for a whole operation.
//
// Each *_kernels.cpp is compiled once for every back end. It defines one table of function pointers, as the
// static member of its `Kernels` struct that is named after the back end:
//
//     struct VerifyKernels { ...; static const VerifyKernels EDHS_EACH_BACKEND; };
//     constinit const VerifyKernels VerifyKernels::EDHS_ISA = {...};
//
// Such a file must not leave behind a copy of a function that other files share, such as a member of
// std::vector<int>, since the linker might pick that copy for all. tests/backend/symbols.sh checks it.
#pragma once

#include "backend/backends.hpp"
#include "base/float_scope.hpp"
#include "edhs/backend.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define EDHS_NAME_AND_COMMA(name, features) name,
/// The names of all back ends, as a list of declarators. The last one only follows the last comma.
#define EDHS_EACH_BACKEND EDHS_BACKENDS(EDHS_NAME_AND_COMMA) never_defined

namespace edhs {

template <class Kernels>
const Kernels& active_kernels() {
    const Backend active = active_backend();
#define EDHS_RETURN_IF_ACTIVE(name, features) \
    if (active == Backend::name) return Kernels::name;
    EDHS_BACKENDS(EDHS_RETURN_IF_ACTIVE)
#undef EDHS_RETURN_IF_ACTIVE
    __builtin_unreachable();  // Only a back end of this build can be made active.
}
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace edhs

namespace edhs::inline EDHS_ISA {

template <auto Kernel>
struct Shield;

template <class Result, class... Arguments, Result (*Kernel)(Arguments...)>
struct Shield<Kernel> {
    static Result call(Arguments... arguments) {
        const FloatScope scope;
        return Kernel(arguments...);
    }
};

/// The entry of a table for a kernel that may compute with doubles, as any that multiplies in lanes does.
template <auto Kernel>
inline constexpr auto shielded = Shield<Kernel>::call;

}  // namespace edhs::inline EDHS_ISA
