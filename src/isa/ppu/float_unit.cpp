#include "isa/ppu/float_unit.h"

#include <cmath>

namespace cellar::ppu {
namespace {

void change(FloatUnit& self, Unit to, u32 setting) {
    if (const u32 flags = std::exchange(self.current, to) == Unit::scalar ? _mm_getcsr() : 0)
        self.raised |= (flags & _MM_EXCEPT_OVERFLOW ? fpscr::overflow : 0) |
                       (flags & _MM_EXCEPT_UNDERFLOW ? fpscr::underflow : 0) |
                       (flags & _MM_EXCEPT_DIV_ZERO ? fpscr::zero_divide : 0) |
                       (flags & _MM_EXCEPT_INEXACT ? fpscr::inexact : 0);
    constexpr std::array<u32, 4> roundings{_MM_ROUND_NEAREST, _MM_ROUND_TOWARD_ZERO, _MM_ROUND_UP, _MM_ROUND_DOWN};
    if (to == Unit::scalar) {
        _mm_setcsr(_MM_MASK_MASK | roundings[self.rounding = setting & fpscr::rounding]);
        self.invalid_enabled = setting & fpscr::invalid_enabled;
    }
    if (to == Unit::vector)
        _mm_setcsr(_MM_MASK_MASK | (setting ? _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON : 0));
}

u64 bits(double x) { return std::bit_cast<u64>(x); }

double exactly(FloatUnit& self, u8 operation, double a, double b, double c) {
    const FloatResult result = compute_exactly(operation, bits(a), bits(b), bits(c), self.rounding);
    self.raised |= result.status & fpscr::exceptions;
    return std::bit_cast<double>(result.bits);
}

u32 whole_fpscr(u32 status, const LatestFloat& latest) {
    if (latest.operation) {
        const u32 own =
            compute_exactly(latest.operation, latest.a, latest.b, latest.c, status & fpscr::rounding).status;
        status &= ~(fpscr::rounded_up | fpscr::rounded | (own & fpscr::result_class ? fpscr::result_class : 0));
        status |= own & ~fpscr::exceptions;
    }
    return latest.comparison ? (status & ~fpscr::comparison) | latest.comparison << 12 : status;
}

u32 settle(FloatUnit& self, u32 partial, u8 operation, u8 comparison, double a, double b, double c) {
    return whole_fpscr(fpscr::raise(partial, std::exchange(self.raised, 0)),
                       {bits(a), bits(b), bits(c), operation, comparison});
}

/// Unlike the host's conversion, this keeps a signalling NaN, and does not depend on the mode.
double widen(u32 single) {
    const u64 fraction = single & 0x7fffff, sign = u64{single >> 31} << 63;
    if (single & 0x7f800000)
        return std::bit_cast<double>(sign | u64{0x7ff} << 52 | fraction << 29);
    return std::bit_cast<double>(sign | bits(static_cast<double>(fraction) * 0x1p-149));
}

u32 narrow(u64 number) {
    const u64 places = 897 - (number >> 52 & 0x7ff) + 29;
    return (number >> 32 & 0x80000000) | (places < 64 ? ((number & 0xfffffffffffff) | u64{1} << 52) >> places : 0);
}

Quad choose_nans(Quad result, Quad a, Quad b, Quad c) {
    const auto is_nan = [](Quad x) { return (x & 0x7fffffff) > 0x7f800000; };
    return is_nan(result) ? (is_nan(a) ? a : is_nan(b) ? b : is_nan(c) ? c : Quad{}) | 0x7fc00000 : result;
}

template <float (*function)(float)>
F32 each_lane(F32 x) {
    return F32{function(x[0]), function(x[1]), function(x[2]), function(x[3])};
}

} // namespace

FloatUnit::FloatUnit()
    : change(ppu::change), exactly(ppu::exactly), settle(ppu::settle), widen(ppu::widen), narrow(ppu::narrow),
      choose_nans(ppu::choose_nans), power_of_two(each_lane<exp2f>), logarithm(each_lane<log2f>) {}

u32 State::fpscr() const { return whole_fpscr(partial_fpscr, latest); }

void State::set_fpscr(u32 bits) {
    partial_fpscr = fpscr::raise(bits);
    latest = {};
}

} // namespace cellar::ppu
