// Both directions are one algorithm, which computes in the base that it converts to, and so never divides by
// a long number. Short pieces are converted by Horner's rule, and then neighbours are joined as
// high·power + low until one is left.
#include "payload/decimal.hpp"

#include <algorithm>

#include "payload/convolution.hpp"

namespace edhs {
namespace {

/// The lowest first, without zeros at the top.
using Limbs = std::vector<Word>;

template <Word From, Word To>
class BaseChange {
    static_assert(From < ~Word{0} / To, "a step of Horner's rule fits a word");
    static_assert(kMaxDecimalBytes / 2 * To * To < Convolution::kModulus, "a limb holds two bytes or more");

public:
    /// `digits` are the lowest first.
    static Limbs of(std::span<const Word> digits) {
        if (digits.size() <= kPiece) return by_horner(digits);
        std::vector<Limbs> pieces;
        for (std::size_t at = 0; at < digits.size(); at += kPiece) {
            pieces.push_back(by_horner(digits.subspan(at, std::min(kPiece, digits.size() - at))));
        }
        Limbs power{1};  // From to the number of digits in a piece.
        for (std::size_t i = 0; i < kPiece; ++i) append_digit(power, 0);
        while (pieces.size() > 1) {
            const Convolution by_power(power, power.size() + (pieces.size() > 2 ? power : pieces[1]).size());
            if (pieces.size() % 2 != 0) pieces.emplace_back();
            for (std::size_t i = 0; i < pieces.size(); i += 2) {
                if (!pieces[i + 1].empty()) pieces[i] = carried(by_power.times(pieces[i + 1]), pieces[i]);
                pieces[i / 2].swap(pieces[i]);
            }
            pieces.resize(pieces.size() / 2);
            if (pieces.size() > 1) power = carried(by_power.times(power), {});
        }
        return std::move(pieces[0]);
    }

private:
    static constexpr std::size_t kPiece = 128;

    static void append_digit(Limbs& number, Word digit) {
        Word carry = digit;
        for (Word& limb : number) {
            carry += limb * From;
            limb = carry % To;
            carry /= To;
        }
        for (; carry != 0; carry /= To) number.push_back(carry % To);
    }

    static Limbs by_horner(std::span<const Word> digits) {
        Limbs number;
        number.reserve(3 * digits.size());
        for (std::size_t i = digits.size(); i-- > 0;) append_digit(number, digits[i]);
        return number;
    }

    /// `sums` has room for the result.
    static Limbs carried(std::vector<Word> sums, const Limbs& addend) {
        Word carry = 0;
        for (std::size_t i = 0; i < sums.size(); ++i) {
            carry += sums[i] + (i < addend.size() ? addend[i] : 0);
            sums[i] = carry % To;
            carry /= To;
        }
        while (!sums.empty() && sums.back() == 0) sums.pop_back();
        return sums;
    }
};

constexpr Word raised(Word base, std::size_t exponent) {
    return exponent == 0 ? 1 : base * raised(base, exponent - 1);
}

/// Characters that spell a number in `Radix`, the highest first and counted from `Zero`, in groups of `Size`.
template <Word Radix, unsigned Zero, std::size_t Size>
struct Groups {
    static constexpr Word kBase = raised(Radix, Size);

    static Limbs read(ByteView text) {
        Limbs groups;
        groups.reserve(text.size() / Size + 1);
        for (std::size_t end = text.size(); end != 0; end -= std::min(end, Size)) {
            Word group = 0;
            for (std::size_t i = end - std::min(end, Size); i < end; ++i)
                group = group * Radix + (text[i] - Zero);
            groups.push_back(group);
        }
        return groups;
    }

    /// Nothing if the number needs more than `length` characters.
    template <class Text>
    static std::optional<Text> write(const Limbs& groups, std::size_t length) {
        using Character = typename Text::value_type;
        Text text(length, static_cast<Character>(Zero));
        for (std::size_t i = 0; i < groups.size(); ++i) {
            std::size_t place = i * Size;
            for (Word group = groups[i]; group != 0; group /= Radix, ++place) {
                if (place >= length) return std::nullopt;
                text[length - 1 - place] = static_cast<Character>(Zero + group % Radix);
            }
        }
        return text;
    }
};

}  // namespace

std::string to_decimal(ByteView bytes, std::size_t length) {
    using In = Groups<256, 0, 4>;
    using Out = Groups<10, '0', 6>;
    return Out::write<std::string>(BaseChange<In::kBase, Out::kBase>::of(In::read(bytes)), length).value();
}

std::optional<Bytes> from_decimal(std::string_view digits, std::size_t size) {
    using In = Groups<10, '0', 14>;
    using Out = Groups<256, 0, 2>;
    return Out::write<Bytes>(BaseChange<In::kBase, Out::kBase>::of(In::read(bytes_of(digits))), size);
}

}  // namespace edhs
