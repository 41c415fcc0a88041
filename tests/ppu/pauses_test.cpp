// Faults, devices and changing code, in both engines.
#include "ppu/bench.h"

#include <gtest/gtest.h>

namespace cellar::test {
namespace {

using ppu::Op;
using ppu::Pause;

class PpuPauses : public testing::TestWithParam<Engine> {
protected:
    /// Runs an instruction in a loop, with r4 walking by `step` from `start`, until that ends or the core pauses.
    Pause walk(u32 instruction, u64 start, u32 step, u32 rounds) {
        std::vector<u32> words(20, encode(Op::ori));
        words[1] = instruction;
        words[2] = encode(Op::add, {4, 4, 5});
        words.back() = encode(Op::bc, {16, 0, -76U});
        bench_.load(words);
        core_.state.gpr[4] = start;
        core_.state.gpr[5] = step;
        core_.state.ctr = rounds;
        return bench_.run();
    }

    Bench bench_{GetParam(), true};
    ppu::Core& core_ = bench_.core;
};
INSTANTIATE_TEST_SUITE_P(, PpuPauses, testing::Values(Engine::interpreter, Engine::jit),
                         [](const auto& info) { return info.param == Engine::jit ? "jit" : "interpreter"; });

TEST_P(PpuPauses, NameTheInstructionAndAddressOfABadAccess) {
    for (const Op op : {Op::lwz, Op::stw}) {
        ASSERT_EQ(walk(encode(op, {3, 0, 4}), Bench::data, 256, 100000), Pause::bad_access);
        EXPECT_EQ(core_.pc, Bench::code + 4);
        EXPECT_EQ(core_.bad_address, Bench::data + Bench::size);
        EXPECT_EQ(core_.bad_write, op == Op::stw);
    }
}

TEST_P(PpuPauses, RefuseAnAddressBeyondTheWindow) {
    ASSERT_EQ(walk(encode(Op::ld, {3, 0, 4}), Bench::data, 0, 100), Pause::system_call);
    ASSERT_EQ(walk(encode(Op::ld, {3, 0, 4}), Bench::data + ppu::window_size, 0, 100), Pause::bad_access);
    EXPECT_EQ(core_.bad_address, Bench::data + ppu::window_size);
}

TEST_P(PpuPauses, EnabledExceptionWithholdsAResultEvenInAHotLoop) {
    // Rounds have the enables off and on by turns. Each divides 0 by 0 and 1 by 0.
    bench_.load(std::vector{encode(Op::mtfsf, {255, 4}), encode(Op::fmr, {5, 1}), encode(Op::fmr, {6, 1}),
                            encode(Op::fdiv, {5, 0, 0}), encode(Op::fdiv, {6, 1, 0}), encode(Op::fmr, {7, 4}),
                            encode(Op::fmr, {4, 3}), encode(Op::fmr, {3, 7}), encode(Op::bc, {16, 0, -32U})});
    constexpr u64 one = 0x3ff0000000000000, enables = 0x90;
    for (const u64 rounds : {201, 200}) {
        core_.state.fpr = {0, one, 0, enables, 0};
        core_.state.ctr = rounds;
        ASSERT_EQ(bench_.run(), Pause::system_call);
        EXPECT_EQ(core_.state.fpr[5], rounds % 2 ? 0x7ff8000000000000 : one);
        EXPECT_EQ(core_.state.fpr[6], rounds % 2 ? 0x7ff0000000000000 : one);
        EXPECT_EQ(core_.state.fpscr(), rounds % 2 ? 0xa4205000 : 0xe4200000 | enables);
    }
}

TEST_P(PpuPauses, SingleArithmeticOnTooLargeADoubleGivesANanOrDividesAsDoubles) {
    const auto bits = [](double x) { return std::bit_cast<u64>(x); };
    core_.state.fpr = {bits(0x1p128), bits(0.5)};
    ASSERT_EQ(walk(encode(Op::fmuls, {3, 1, 0}), 0, 0, 100), Pause::system_call);
    EXPECT_EQ(core_.state.fpr[3], 0x7ff8000000000000);
    EXPECT_EQ(core_.state.fpscr(), 0x11000);
    ASSERT_EQ(walk(encode(Op::fdivs, {3, 0, 1}), 0, 0, 100), Pause::system_call);
    EXPECT_EQ(core_.state.fpr[3], bits(0x1p129));
}

TEST_P(PpuPauses, ReachADevice) {
    ASSERT_EQ(walk(encode(Op::sth, {4, 0, 4}), ppu::device_base, 2, 100), Pause::system_call);
    EXPECT_EQ(bench_.device[ppu::device_base + 199], 198);
    ASSERT_EQ(walk(encode(Op::lwz, {3, 0, 4}), ppu::device_base, 2, 99), Pause::system_call);
    EXPECT_EQ(core_.state.gpr[3], 196U << 16 | 198);
}

TEST_P(PpuPauses, SeeChangedCode) {
    walk(encode(Op::addi, {3, 3, 1}), 0, 0, 100);
    walk(encode(Op::addi, {3, 3, 2}), 0, 0, 100);
    EXPECT_EQ(core_.state.gpr[3], 300U);
    EXPECT_EQ(core_.compiled_instructions > 3000, GetParam() == Engine::jit);
}

TEST_P(PpuPauses, StopAtWhatCannotRun) {
    for (const auto& [word, pause] : {std::pair{0U, Pause::illegal},
                                      {encode(Op::mfmsr), Pause::privileged},
                                      {encode(Op::mfspr, {3, 1008}), Pause::privileged},
                                      {encode(Op::tw, {31, 0, 0}), Pause::trap},
                                      {encode(Op::lwarx, {3, 0, 4}), Pause::misaligned}}) {
        EXPECT_EQ(walk(word, Bench::data + 2, 0, 1), pause);
        EXPECT_EQ(core_.pc, Bench::code + 4);
    }
    core_.state.lr = 0x4000;
    EXPECT_EQ(walk(encode(Op::bclr, {20, 0}), 0, 0, 1), Pause::bad_access);
    EXPECT_EQ(core_.pc, 0x4000U);
}

} // namespace
} // namespace cellar::test
