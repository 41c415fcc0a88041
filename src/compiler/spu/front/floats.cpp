#include "compiler/spu/front/floats.h"

namespace cellar::compiler::spu {
namespace {

using llvm::APFloat;

constexpr std::uint32_t sign = 0x80000000, magnitude = 0x7fffffff, exponent = 0x7f800000;
constexpr std::uint32_t infinity = 0x7f800000, not_a_number = 0x7fc00000;
/// A quadruple's fraction has this many more bits, and its exponent this much more bias.
constexpr unsigned extra_bits = 112 - 23, extra_bias = 16383 - 127;
constexpr std::uint64_t smallest_normal = 1 << 23, rebias = extra_bias * smallest_normal;

class Floats : public Singles {
public:
    APFloat operand(std::uint32_t bits) const override {
        const llvm::APInt size(128, bits & exponent ? (bits & magnitude) + rebias : 0);
        const APFloat number(APFloat::IEEEquad(), size << extra_bits);
        return bits & sign ? -number : number;
    }

    /// Zero divided by zero is 0.
    std::uint32_t result(const APFloat& number) const override {
        const std::uint32_t bits = number.isNaN() ? 0 : narrow(number);
        return bits & exponent ? bits : 0;
    }

    /// As in GCC, FLT_MAX keeps its value as a double, and so do INFINITY and NAN.
    APFloat widen(std::uint32_t bits) const override {
        if ((bits & magnitude) == infinity)
            return APFloat::getInf(APFloat::IEEEquad(), bits & sign);
        if ((bits & magnitude) == not_a_number)
            return APFloat::getQNaN(APFloat::IEEEquad(), bits & sign);
        return operand(bits);
    }

    /// A constant may be denormal, though instructions read it as zero.
    std::uint32_t narrow(const APFloat& number) const override {
        const std::uint64_t size = llvm::abs(number).bitcastToAPInt().lshr(extra_bits).getZExtValue();
        const std::uint32_t negative = number.isNegative() ? sign : 0;
        if (size >= rebias + smallest_normal)
            return negative | std::min<std::uint64_t>(size - rebias, magnitude);
        const std::uint64_t places = extra_bias + 1 - size / smallest_normal;
        return negative | (places < 24 ? (size % smallest_normal + smallest_normal) >> places : 0);
    }
};

} // namespace

const Singles& floats() {
    static const Floats only;
    return only;
}

} // namespace cellar::compiler::spu
