// Each meaning against a slow, obvious implementation.
#include "isa/spu/double.h"
#include "reference.h"
#include "support/random.h"
#include "support/rig.h"

#include <cfenv>
#include <cmath>

namespace cellar::test {
namespace {

using spu::Op;

Quadword execute(Rig& rig, Op op, u32 other_bits, Operands& operands) {
    const spu::Row& info = spu::row(op);
    u32 word = u32{info.opcode} << spu::opcode_shift | (other_bits & ~0U >> info.opcode_bits());
    unsigned number = 1;
    for (const auto& [letter, value] :
         {std::pair('a', operands.a), {'b', operands.b}, {'c', operands.c}, {'t', operands.t}}) {
        if (info.reads(letter) || letter == 't') {
            const unsigned shift = spu::register_shift(info.format, letter);
            word = (word & ~(127U << shift)) | number << shift;
        }
        rig.spe.set_register(number++, value);
    }
    operands.immediate = static_cast<i32>(spu::immediate(info.format, word, 0));
    rig.put_words(0, std::array{word});
    rig.spe.set_pc(0);
    rig.spe.run(1);
    return rig.spe.get_register(4);
}

TEST(Meanings, AgreeWithTheReference) {
    Rig rig(interpreter.options);
    Random random(1);
    unsigned covered = 0;
    for (unsigned n = 0; n < spu::op_count; ++n) {
        const std::string_view mnemonic = spu::rows[n].mnemonic();
        if (!reference(mnemonic, {}))
            continue;
        ++covered;
        for (unsigned trial = 0; trial < cases(3000); ++trial) {
            const auto draw = [&] { return trial % 4 ? random.quadword(true) : Quadword{random.extreme_single()}; };
            Operands o{draw(), draw(), draw(), draw()};
            if (random.one_in(8))
                o.b = o.a;
            if (random.one_in(8))
                o.c = reference("fnms", {o.a, o.b}).value();
            const Quadword result = execute(rig, static_cast<Op>(n), random.word(), o);
            ASSERT_EQ(result, reference(mnemonic, o))
                << mnemonic << ' ' << o.immediate << testing::PrintToString(std::array{o.a, o.b, o.c, o.t});
        }
    }
    EXPECT_EQ(covered, 137U);
}

/// The host's IEEE arithmetic is the reference for the integer arithmetic that is the reference for doubles.
TEST(Doubles, SoftArithmeticAgreesWithTheHostInEveryRoundingMode) {
#pragma STDC FENV_ACCESS ON
    using namespace spu::double_;
    Random random(2);
    const auto flush = [](u64 x) { return std::bit_cast<double>(x & infinity ? x : x & sign); };
    for (unsigned trial = 0; trial < cases(400'000); ++trial) {
        const bool extreme = random.one_in(2);
        const u64 a = random.any_double(extreme), b = random.any_double(extreme);
        const u64 c = random.one_in(4) ? std::bit_cast<u64>(-flush(a) * flush(b)) : random.any_double(extreme);
        const unsigned mode = random.below(4);
        std::fesetround(std::array{FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD}[mode]);
        std::feclearexcept(FE_ALL_EXCEPT);
        const volatile double sum = std::fma(flush(a), flush(b), flush(c));
        const int raised = std::fetestexcept(FE_INEXACT | FE_OVERFLOW);
        const volatile auto narrowed = static_cast<float>(flush(a));
        std::fesetround(FE_TONEAREST);

        const Result result = fuse_lane(Form::sum, a, b, c, static_cast<soft::Rounding>(mode));
        ASSERT_EQ(result.bits, std::isnan(sum) ? 0x7ff8000000000000 : std::bit_cast<u64>(double{sum}))
            << std::hex << a << ' ' << b << ' ' << c << " mode " << mode;
        ASSERT_EQ((result.flags & inexact_flag) != 0, (raised & FE_INEXACT) != 0);
        ASSERT_EQ((result.flags & overflow_flag) != 0, (raised & FE_OVERFLOW) != 0);
        ASSERT_EQ(convert_lane(soft::binary64, soft::binary32, a, static_cast<soft::Rounding>(mode)).bits,
                  std::isnan(narrowed) ? 0x7fc00000 : std::bit_cast<u32>(float{narrowed}));
    }
}

TEST(Doubles, ShortcutsAgreeWithSoftArithmetic) {
    using namespace spu::double_;
    Rig rig(interpreter.options);
    Random random(3);
    const auto lane = [](const Quadword& q) { return u64{q[0]} << 32 | q[1]; };
    const auto draw = [&] {
        const u64 x = random.any_double(random.one_in(8));
        return Quadword{u32(x >> 32), u32(x), u32(x >> 32), u32(x)};
    };
    constexpr auto nearest = soft::Rounding::nearest;
    for (unsigned trial = 0; trial < cases(30'000); ++trial) {
        Operands o{draw(), draw(), {}, draw()};
        const u64 a = lane(o.a), b = lane(o.b), t = lane(o.t);
        ASSERT_EQ(lane(execute(rig, Op::dfs, 0, o)), fuse_lane(Form::sum, a, one, b ^ sign, nearest).bits);
        ASSERT_EQ(lane(execute(rig, Op::dfm, 0, o)), fuse_lane(Form::product, a, b, 0, nearest).bits);
        ASSERT_EQ(lane(execute(rig, Op::dfnma, 0, o)), fuse_lane(Form::negated_sum, a, b, t, nearest).bits);
        ASSERT_EQ(lane(execute(rig, Op::frds, 0, o)),
                  convert_lane(soft::binary64, soft::binary32, a, nearest).bits << 32);
        ASSERT_EQ(lane(execute(rig, Op::fesd, 0, o)),
                  convert_lane(soft::binary32, soft::binary64, a >> 32, nearest).bits);

        const auto x = std::bit_cast<double>(a), y = std::bit_cast<double>(b);
        ASSERT_EQ(lane(execute(rig, Op::dfceq, 0, o)), -u64{x == y});
        ASSERT_EQ(lane(execute(rig, Op::dfcgt, 0, o)), -u64{x > y});
        ASSERT_EQ(lane(execute(rig, Op::dfcmeq, 0, o)), -u64{std::abs(x) == std::abs(y)});
        ASSERT_EQ(lane(execute(rig, Op::dfcmgt, 0, o)), -u64{std::abs(x) > std::abs(y)});
        const std::map<int, u32> classes{{FP_INFINITE, 0x20}, {FP_ZERO, 8}, {FP_SUBNORMAL, 2}, {FP_NORMAL, 0}};
        const u32 special = std::isnan(x) ? 0x40 : classes.at(std::fpclassify(x)) >> std::signbit(x);
        const u64 tested = lane(execute(rig, Op::dftsv, random.word(), o));
        ASSERT_EQ(tested, -u64{(special & o.immediate) != 0});
    }
}

TEST(Estimates, AreGoodToTwelveBits) {
    Rig rig(interpreter.options);
    for (u32 x = 0x3f800000; x < 0x40800000; x += 997) {
        for (const Op op : {Op::frest, Op::frsqest}) {
            Operands o{{x}};
            o.b = execute(rig, op, 0, o);
            const double estimate = std::bit_cast<float>(execute(rig, Op::fi, 0, o)[0]),
                         operand = std::bit_cast<float>(x);
            ASSERT_NEAR(estimate * (op == Op::frest ? operand : std::sqrt(operand)), 1, 0x1p-12) << operand;
        }
    }
}

} // namespace
} // namespace cellar::test
