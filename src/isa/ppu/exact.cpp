// The scalar float operations in integers: slow, obvious, and with every flag.
#include "isa/ppu/float_unit.h"
#include "isa/soft_float.h"

#include <initializer_list>

namespace cellar::ppu {
namespace {

using soft::binary32;
using soft::binary64;
using soft::Number;
using soft::Rounding;
using soft::u128;

constexpr u64 sign = binary64.sign(), infinity = binary64.infinity(), quiet = binary64.smallest_normal() >> 1;

/// The fractions of the hardware's estimates, as RPCS3's authors measured them: twelve bits by the operand's first
/// seven, and eight bits by its exponent's last and its first three.
constexpr std::array<u16, 128> inverses{
    4064, 4001, 3939, 3878, 3818, 3758, 3700, 3644, 3584, 3528, 3476, 3420, 3368, 3312, 3264, 3212, 3160, 3112, 3064,
    3016, 2968, 2920, 2872, 2824, 2784, 2736, 2688, 2648, 2608, 2560, 2520, 2480, 2432, 2400, 2352, 2320, 2280, 2240,
    2200, 2160, 2128, 2096, 2048, 2016, 1984, 1952, 1912, 1880, 1840, 1808, 1776, 1744, 1712, 1680, 1648, 1616, 1584,
    1552, 1520, 1496, 1472, 1440, 1408, 1376, 1344, 1328, 1296, 1264, 1240, 1216, 1184, 1160, 1136, 1104, 1088, 1056,
    1024, 1008, 976,  960,  928,  912,  880,  864,  832,  816,  800,  768,  752,  720,  704,  688,  656,  640,  624,
    592,  576,  560,  528,  512,  496,  480,  448,  432,  416,  400,  368,  352,  336,  320,  304,  288,  256,  240,
    224,  208,  192,  176,  160,  144,  128,  112,  96,   80,   64,   48,   32,   0};
constexpr std::array<u8, 16> inverse_roots{96, 76, 60, 48, 32, 24, 16, 8, 241, 216, 192, 168, 152, 136, 128, 112};

bool is_nan(u64 x) { return (x & ~sign) > infinity; }
bool is_infinite(u64 x) { return (x & ~sign) == infinity; }
bool is_zero(u64 x) { return (x & ~sign) == 0; }

/// With 53 bits in the significand, unless it is zero.
Number normalised(soft::Format format, u64 bits) {
    Number x = soft::unpack(format, bits);
    if (!x.significand) {
        x.significand = bits & (format.smallest_normal() - 1);
        ++x.exponent;
    }
    const int room = 53 - soft::width(x.significand);
    return {x.negative, x.exponent - room, x.significand << room};
}
Number unpack(u64 bits) { return normalised(binary64, bits); }

Number quotient(Number a, Number b) {
    const u128 scaled = a.significand << 64;
    return {a.negative != b.negative, a.exponent - b.exponent - 64,
            scaled / b.significand | (scaled % b.significand != 0)};
}

Number square_root(Number x) {
    const int scale = 64 + (x.exponent & 1);
    const u128 square = x.significand << scale;
    u128 root = 0;
    for (int bit = 60; bit >= 0; --bit)
        if (const u128 next = root | u128{1} << bit; next * next <= square)
            root = next;
    return {x.negative, (x.exponent - scale) / 2, root | (root * root != square)};
}

class Calculator {
public:
    Calculator(bool single, Rounding rounding)
        : format_(single ? binary32 : binary64), single_(single), rounding_(rounding) {}

    u32 status = 0;

    u64 compute(FloatOp op, u64 a, u64 b, u64 c) {
        switch (op) {
        case FloatOp::add:
        case FloatOp::subtract:
            return has_nan({a, b}) ? nan_ : fused(a, std::bit_cast<u64>(1.0), op == FloatOp::add ? b : b ^ sign);
        case FloatOp::multiply:
            return has_nan({a, b}) ? nan_ : fused(a, b, (a ^ b) & sign);
        case FloatOp::divide:
            return has_nan({a, b}) ? nan_ : divide(a, b);
        case FloatOp::root:
        case FloatOp::inverse_root:
            return has_nan({a})                  ? nan_
                   : a > sign                    ? refuse(fpscr::bad_root)
                   : op == FloatOp::inverse_root ? inverse_root(a)
                   : a == infinity               ? a
                                                 : round(square_root(unpack(a)));
        case FloatOp::round:
            return has_nan({a}) ? nan_ : is_infinite(a) ? a : round(unpack(a));
        case FloatOp::inverse:
            return has_nan({a}) ? nan_ : inverse(a);
        case FloatOp::from_long:
            return round({a >= sign, 0, a >= sign ? -a : a});
        default: {
            if (is_void_product(a, b))
                status |= fpscr::infinity_times_zero;
            const u64 result =
                has_nan({a, c, b}) ? nan_ : fused(a, b, op == FloatOp::msub || op == FloatOp::nmsub ? c ^ sign : c);
            return op >= FloatOp::nmadd && !is_nan(result) ? result ^ sign : result;
        }
        }
    }

    u64 to_integer(u64 a, int bits) {
        const Number x = unpack(a);
        const u128 limit = (u128{1} << (bits - 1)) - !x.negative;
        // Two bits are kept below the units.
        const u128 kept = x.exponent > 20    ? ~u128{0} >> 1
                          : x.exponent >= -2 ? x.significand << (x.exponent + 2)
                                             : soft::shift_sticky(x.significand, -2 - x.exponent);
        const bool up = rounding_ == Rounding::nearest
                            ? (kept & 2) && (kept & 5)
                            : (kept & 3) && rounding_ == (x.negative ? Rounding::down : Rounding::up);
        const u128 size = (kept >> 2) + up;
        if (has_nan({a}) || size > limit) {
            status |= fpscr::bad_conversion;
            return is_nan(a) || x.negative ? ~u64{0} << (bits - 1) : static_cast<u64>(limit);
        }
        status |= (kept & 3 ? fpscr::rounded | fpscr::inexact : 0) | (up ? fpscr::rounded_up : 0);
        return static_cast<u64>(x.negative ? -size : size);
    }

    u32 class_of(u64 x) const {
        const bool negative = x & sign,
                   tiny = (x & ~sign) < (single_ ? std::bit_cast<u64>(0x1p-126) : binary64.smallest_normal());
        return (is_nan(x)    ? 0x11
                : is_zero(x) ? (negative ? 0x12 : 2)
                             : (negative ? 8 : 4) | is_infinite(x) | tiny << 4)
               << 12;
    }

private:
    static bool is_void_product(u64 a, u64 b) {
        return (is_infinite(a) && is_zero(b)) || (is_zero(a) && is_infinite(b));
    }

    /// The first NaN is the result.
    bool has_nan(std::initializer_list<u64> operands) {
        for (const u64 x : operands) {
            status |= is_nan(x) && !(x & quiet) ? fpscr::signalling : 0;
            nan_ = !nan_ && is_nan(x) ? (x | quiet) & ~u64{single_ ? 0x1fffffffU : 0} : nan_;
        }
        return nan_ != 0;
    }

    u64 refuse(u32 reason) {
        status |= reason;
        return infinity | quiet;
    }

    u64 pole(u64 with_sign) {
        status |= fpscr::zero_divide;
        return (with_sign & sign) | infinity;
    }

    u64 round(Number x) {
        const soft::Rounded result = soft::round(format_, x, rounding_);
        status |= (result.inexact ? fpscr::rounded | fpscr::inexact : 0) | (result.overflow ? fpscr::overflow : 0) |
                  (result.underflow ? fpscr::underflow : 0);
        if (result.bits != soft::round(format_, x, Rounding::toward_zero).bits)
            status |= fpscr::rounded_up;
        if (!single_)
            return result.bits;
        if ((result.bits & ~binary32.sign()) == binary32.infinity())
            return (x.negative ? sign : 0) | infinity;
        return soft::round(binary64, normalised(binary32, result.bits), rounding_).bits;
    }

    u64 fused(u64 a, u64 b, u64 c) {
        if (is_void_product(a, b))
            return refuse(fpscr::infinity_times_zero);
        if (const u64 product = ((a ^ b) & sign) | infinity; is_infinite(a) || is_infinite(b))
            return c == (product ^ sign) ? refuse(fpscr::infinity_less_infinity) : product;
        return is_infinite(c) ? c : round(soft::add(soft::multiply(unpack(a), unpack(b)), unpack(c), rounding_));
    }

    u64 divide(u64 a, u64 b) {
        if (is_infinite(a))
            return is_infinite(b) ? refuse(fpscr::infinity_by_infinity) : a ^ (b & sign);
        if (is_zero(b))
            return is_zero(a) ? refuse(fpscr::zero_by_zero) : pole(a ^ b);
        return is_infinite(b) ? (a ^ b) & sign : round(quotient(unpack(a), unpack(b)));
    }

    u64 inverse(u64 a) {
        if (is_zero(a) || is_infinite(a))
            return is_zero(a) ? pole(a) : a & sign;
        const Number x = unpack(a);
        return round({x.negative, -x.exponent - 65, 0x1000U | inverses[x.significand >> 45 & 127]});
    }

    u64 inverse_root(u64 a) {
        if (is_zero(a) || is_infinite(a))
            return is_zero(a) ? pole(a) : 0;
        const Number x = unpack(a);
        const int power = x.exponent + 52;
        return round({false, -(power >> 1) - 9, 0x100U | inverse_roots[(~power & 1) << 3 | (x.significand >> 49 & 7)]});
    }

    soft::Format format_;
    bool single_;
    Rounding rounding_;
    u64 nan_ = 0;
};

} // namespace

FloatResult compute_exactly(u8 operation, u64 a, u64 b, u64 c, u32 rounding) {
    const auto op = static_cast<FloatOp>(operation & ~single_precision);
    const bool cuts = op == FloatOp::to_word_cut || op == FloatOp::to_long_cut;
    // Given such an operand, the Cell divides singles as doubles. Its other arithmetic gives a NaN, and no exception.
    const bool fuses = op >= FloatOp::madd && op <= FloatOp::nmsub;
    const bool beyond = (operation & single_precision) && (op <= FloatOp::divide || fuses) &&
                        (is_beyond_single(a) || is_beyond_single(b) || (fuses && is_beyond_single(c))) &&
                        !(is_nan(a) || is_nan(b) || (fuses && is_nan(c)));
    if (beyond && op != FloatOp::divide)
        return {infinity | quiet, 0x11000};
    Calculator calculator((operation & single_precision) && !beyond,
                          cuts ? Rounding::toward_zero : static_cast<Rounding>(rounding));
    if (op >= FloatOp::to_word) {
        const u64 number = calculator.to_integer(a, op >= FloatOp::to_long ? 64 : 32);
        return {number, calculator.status};
    }
    const u64 result = calculator.compute(op, a, b, c);
    return {result, calculator.status | calculator.class_of(result)};
}

} // namespace cellar::ppu
