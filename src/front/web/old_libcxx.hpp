// The parts of C++20's library that edhs.wasm uses and that libc++ 13 lacks. The build puts this before every
// file. Each takes the arguments that edhs gives it, and no others.
//
// It stays because Debian 12's Emscripten comes with that libc++. Without it, either the build would fetch a
// toolchain from outside the distribution, or all of the core would give up ranges for one target. It is
// empty under a later libc++, and can go when Debian 12 does.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>

#if defined(_LIBCPP_VERSION) && _LIBCPP_VERSION < 14000

namespace std {

template <class To, class From>
constexpr To bit_cast(const From& from) noexcept {
    return __builtin_bit_cast(To, from);
}

template <class T>
unique_ptr<T> make_unique_for_overwrite() {
    return unique_ptr<T>(new T);
}
template <class T>
unique_ptr<T> make_unique_for_overwrite(size_t count) {
    return unique_ptr<T>(new remove_extent_t<T>[count]);
}

namespace ranges {

#define EDHS_WITH_A_TEST(name)                                                  \
    constexpr auto name(auto&& range, auto test) {                              \
        return std::name(std::begin(range), std::end(range),                    \
                         [&](auto&& item) { return std::invoke(test, item); }); \
    }
EDHS_WITH_A_TEST(all_of)
EDHS_WITH_A_TEST(any_of)
EDHS_WITH_A_TEST(count_if)
EDHS_WITH_A_TEST(find_if)
EDHS_WITH_A_TEST(find_if_not)
EDHS_WITH_A_TEST(none_of)
#undef EDHS_WITH_A_TEST

template <class Projection = identity>
constexpr auto find(auto&& range, const auto& value, Projection projection = {}) {
    return ranges::find_if(range, [&](auto&& item) { return std::invoke(projection, item) == value; });
}

template <class Projection = identity>
constexpr auto count(auto&& range, const auto& value, Projection projection = {}) {
    return ranges::count_if(range, [&](auto&& item) { return std::invoke(projection, item) == value; });
}

template <class Out>
constexpr auto copy(auto&& range, Out out) {
    struct Result {
        Out out;
    };
    return Result{std::copy(std::begin(range), std::end(range), out)};
}

constexpr void fill(auto&& range, const auto& value) { std::fill(std::begin(range), std::end(range), value); }

constexpr bool equal(auto&& a, auto&& b, auto... same) {
    return std::equal(std::begin(a), std::end(a), std::begin(b), std::end(b), same...);
}

}  // namespace ranges
}  // namespace std

#endif
