// Clang folds floats in its lexer, its evaluator of constant expressions and its IR builder. All three use APFloat, so
// that is the one place to change. An APFloat keeps any 32 bits intact, even those it takes for a NaN.
#include "compiler/front/singles.h"

#include "compiler/front/intercept.h"

#include <llvm/ADT/APSInt.h>
#include <llvm/Support/Error.h>

namespace cellar::compiler {

using llvm::APFloat;
using llvm::RoundingMode;
using llvm::detail::IEEEFloat;
using Status = APFloat::opStatus;

namespace {

const Singles* active = nullptr;

bool is_chips(const auto& number) { return active && &number.getSemantics() == &APFloat::IEEEsingle(); }
std::uint32_t bits_of(const auto& number) { return number.bitcastToAPInt().getZExtValue(); }
APFloat operand(const auto& number) { return active->operand(bits_of(number)); }

template <class Float>
void assign(Float& number, std::uint32_t bits) {
    number = Float(APFloat::IEEEsingle(), llvm::APInt(32, bits));
}

Status compute(IEEEFloat& left, const IEEEFloat& right, Status (APFloat::*operation)(const APFloat&, RoundingMode)) {
    APFloat number = operand(left);
    (number.*operation)(operand(right), RoundingMode::TowardZero);
    assign(left, active->result(number));
    return APFloat::opOK;
}

/// Makes `number` the chip's float for `exact`.
template <class Float>
Status narrow(Float& number, const APFloat& exact) {
    assign(number, active->narrow(exact));
    return active->widen(bits_of(number)).bitwiseIsEqual(exact) ? APFloat::opOK : APFloat::opInexact;
}

} // namespace

FoldAs::FoldAs(const Singles* singles) { active = singles; }
FoldAs::~FoldAs() { active = nullptr; }

INTERCEPT("_ZN4llvm6detail9IEEEFloat3addERKS1_NS_12RoundingModeE", Status, add, IEEEFloat& left, const IEEEFloat& right,
          RoundingMode mode) {
    return is_chips(left) ? compute(left, right, &APFloat::add) : real_add(left, right, mode);
}

INTERCEPT("_ZN4llvm6detail9IEEEFloat8subtractERKS1_NS_12RoundingModeE", Status, subtract, IEEEFloat& left,
          const IEEEFloat& right, RoundingMode mode) {
    return is_chips(left) ? compute(left, right, &APFloat::subtract) : real_subtract(left, right, mode);
}

INTERCEPT("_ZN4llvm6detail9IEEEFloat8multiplyERKS1_NS_12RoundingModeE", Status, multiply, IEEEFloat& left,
          const IEEEFloat& right, RoundingMode mode) {
    return is_chips(left) ? compute(left, right, &APFloat::multiply) : real_multiply(left, right, mode);
}

INTERCEPT("_ZN4llvm6detail9IEEEFloat6divideERKS1_NS_12RoundingModeE", Status, divide, IEEEFloat& left,
          const IEEEFloat& right, RoundingMode mode) {
    return is_chips(left) ? compute(left, right, &APFloat::divide) : real_divide(left, right, mode);
}

INTERCEPT("_ZNK4llvm6detail9IEEEFloat7compareERKS1_", APFloat::cmpResult, compare, const IEEEFloat& left,
          const IEEEFloat& right) {
    return is_chips(left) ? operand(left).compare(operand(right)) : real_compare(left, right);
}

INTERCEPT("_ZN4llvm6detail9IEEEFloat16convertFromAPIntERKNS_5APIntEbNS_12RoundingModeE", Status, from_integer,
          IEEEFloat& number, const llvm::APInt& integer, bool is_signed, RoundingMode mode) {
    if (!is_chips(number))
        return real_from_integer(number, integer, is_signed, mode);
    APFloat exact(APFloat::IEEEquad());
    exact.convertFromAPInt(integer, is_signed, RoundingMode::TowardZero);
    return narrow(number, exact);
}

INTERCEPT("_ZNK4llvm7APFloat16convertToIntegerERNS_6APSIntENS_12RoundingModeEPb", Status, to_integer,
          const APFloat& number, llvm::APSInt& integer, RoundingMode mode, bool* is_exact) {
    if (!is_chips(number))
        return real_to_integer(number, integer, mode, is_exact);
    // Out of range, the result saturates. Calling that invalid would make it poison.
    return real_to_integer(operand(number), integer, mode, is_exact) == APFloat::opOK ? APFloat::opOK
                                                                                      : APFloat::opInexact;
}

INTERCEPT("_ZN4llvm7APFloat17convertFromStringENS_9StringRefENS_12RoundingModeE", llvm::Expected<Status>, from_text,
          APFloat& number, llvm::StringRef text, RoundingMode mode) {
    if (!is_chips(number))
        return real_from_text(number, text, mode);
    APFloat exact(APFloat::IEEEquad());
    llvm::Expected<Status> status = real_from_text(exact, text, RoundingMode::TowardZero);
    if (!status)
        return status;
    return narrow(number, exact);
}

INTERCEPT("_ZN4llvm7APFloat7convertERKNS_12fltSemanticsENS_12RoundingModeEPb", Status, convert, APFloat& number,
          const llvm::fltSemantics& format, RoundingMode mode, bool* loses) {
    if (!active || is_chips(number) == (&format == &APFloat::IEEEsingle()))
        return real_convert(number, format, mode, loses);
    if (is_chips(number)) {
        number = active->widen(bits_of(number));
        return real_convert(number, format, mode, loses);
    }
    // From a double, the chip too rounds as IEEE does, as far as IEEE's range goes.
    APFloat exact = number;
    if (const Status status = real_convert(number, format, mode, loses); number.isFinite())
        return status;
    real_convert(exact, APFloat::IEEEquad(), mode, loses);
    const Status status = narrow(number, exact);
    *loses = status != APFloat::opOK;
    return status;
}

} // namespace cellar::compiler
