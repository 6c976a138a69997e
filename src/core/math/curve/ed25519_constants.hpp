// The curve −x² + y² = 1 + d·x²·y² over the integers modulo 2^255 − 19.
#pragma once

#include "base/uint.hpp"

namespace edhs::ed25519 {

/// d = −121665/121666, 2d and 1/d.
inline constexpr U256 kD{{0x75eb4dca135978a3, 0x00700a4d4141d8ab, 0x8cc740797779e898, 0x52036cee2b6ffe73}};
inline constexpr U256 kTwoD{{0xebd69b9426b2f159, 0x00e0149a8283b156, 0x198e80f2eef3d130, 0x2406d9dc56dffce7}};
inline constexpr U256 kInverseOfD{
    {0x25e0f276cdc9f843, 0x0b5dd6984279542e, 0x2b162114cdb9cf66, 0x40907ed214d5ce43}};

/// 2^((p − 1)/4), a square root of −1.
inline constexpr U256 kSqrtMinusOne{
    {0xc4ee1b274a0ea0b0, 0x2f431806ad2fe478, 0x2b4d00993dfbd7a7, 0x2b8324804fc1df0b}};

/// The points of order 8 have this y or its negative. As an encoding it is the point T8.
inline constexpr U256 kOrderEightY{
    {0xb027b2c28f95e826, 0xf098eff289f4c345, 0x3933c6d305acdfd5, 0x05fc536d880238b1}};

}  // namespace edhs::ed25519
