// Random programs must leave the same registers and memory in both engines.
#include "isa/ppu/disassemble.h"
#include "isa/ppu/float_unit.h"
#include "ppu/bench.h"
#include "support/random.h"

#include <gtest/gtest.h>

namespace cellar::test {
namespace {

using ppu::Op;

/// Registers 1 and 31 point into the data, 30 is a small index, and 29 counts the rounds. Nothing else writes them.
class Writer : public Random {
public:
    using Random::Random;

    std::vector<u32> program() {
        std::vector<u32> words;
        for (u32 n = 20 + below(150); n > 0; --n) {
            const auto op = static_cast<Op>(below(ppu::op_count));
            const ppu::Row& row = ppu::row(op);
            if (one_in(12))
                words.push_back(
                    encode(Op::bc, {among({4U, 12U, 16U, 18U, 8U, 0U}), below(32), 4 + 4 * below(std::min(n, 6U))}) |
                    one_in(4));
            else if (!(row.traits & (ppu::branches | ppu::outside)) && op != Op::lmw)
                words.push_back(instruction(op));
            else
                words.push_back(instruction(among({Op::fmadd, Op::fadds, Op::vmaddfp, Op::lwz, Op::stfs, Op::adde})));
        }
        words.push_back(encode(Op::addic_, {29, 29, ~0U}));
        words.push_back(encode(Op::bc, {4, 2, static_cast<u32>(-4 * words.size())}));
        return words;
    }

    ppu::State state(bool extreme) {
        ppu::State state{};
        for (unsigned n = 0; n < 32; ++n) {
            state.vr[n] = std::bit_cast<Quad>(quadword(extreme));
            state.gpr[n] = U64(std::bit_cast<Quad>(quadword(true)))[0];
            state.fpr[n] = any_double(extreme && one_in(3));
        }
        state.gpr[1] = state.gpr[31] = Bench::data + Bench::size / 2;
        state.gpr[30] = 8 * below(64);
        state.gpr[29] = 40;
        state.set_cr(word());
        state.set_xer(word());
        state.set_vscr(word());
        state.set_fpscr(one_in(2) ? below(4) : 0);
        return state;
    }

private:
    u32 instruction(Op op) {
        const ppu::Row& row = ppu::row(op);
        const u32 fixed = row.encoding.mask | 63U << 26;
        u32 bits = (word() & ~fixed) | row.encoding.primary << 26 | row.encoding.value;
        const auto set = [&](unsigned low, u32 number) { bits = (bits & ~(31U << low)) | number << low; };
        if (row.result() == 'D' || row.result() == 'A')
            set(row.result() == 'D' ? 21 : 16, 2 + below(12));
        if (row.dataflow.find_first_of("ekX") != std::string_view::npos) {
            const bool reserves = op >= Op::lwarx && op <= Op::stdcx_;
            set(16, !reserves && ((row.traits & ppu::updates) || one_in(2)) ? 31 : 1);
            set(11, row.dataflow.ends_with('X') ? 30 : 0);
            bits &= row.dataflow.ends_with('X') ? ~0U : ~0x780U;
        }
        if (row.dataflow.find('S') != std::string_view::npos)
            return encode(op, op == Op::mtspr
                                  ? std::initializer_list<u32>{among({1U, 8U, 9U, 256U}), below(32)}
                                  : std::initializer_list<u32>{2 + below(12), among({1U, 8U, 9U, 256U, 268U, 269U})});
        return bits;
    }
};

std::string listing(const std::vector<u32>& words) {
    std::string text;
    for (u32 n = 0; n < words.size(); ++n)
        text += ppu::disassemble(words[n], Bench::code + 4 * n) + "\n";
    return text;
}

auto visible(const ppu::Core& core) {
    const ppu::State& state = core.state;
    return std::tuple(state.gpr, state.fpr, std::bit_cast<std::array<u64, 64>>(state.vr), state.lr, state.ctr,
                      state.cr(), state.xer(), state.vscr(), state.fpscr(), state.vrsave, core.pc, core.instructions);
}

class PpuRandomPrograms : public testing::TestWithParam<HostLevel> {};
INSTANTIATE_TEST_SUITE_P(, PpuRandomPrograms, testing::Values(HostLevel::avx2, HostLevel::avx512),
                         [](const auto& info) { return info.param == HostLevel::avx2 ? "avx2" : "avx512"; });

TEST_P(PpuRandomPrograms, AgreeBetweenEngines) {
    if (!host_supports(GetParam()))
        GTEST_SKIP();
    for (unsigned seed = 0; seed < cases(60); ++seed) {
        Writer writer(2 * seed + (GetParam() == HostLevel::avx2));
        const std::vector<u32> words = writer.program();
        SCOPED_TRACE(testing::Message() << "seed " << seed << "\n" << listing(words));
        Bench slow(Engine::interpreter, seed % 2), fast(Engine::jit, seed % 2, GetParam());
        slow.core.state = fast.core.state = writer.state(seed % 3 == 0);
        for (u32 at = Bench::size / 2; at < Bench::size / 2 + 8192; at += 16)
            for (const Quadword bytes = writer.quadword(seed % 3 == 0); Bench * bench : {&slow, &fast})
                store_as(bench->at(Bench::data + at), bytes);
        for (Bench* bench : {&slow, &fast}) {
            bench->load(words);
            ASSERT_EQ(bench->run(), ppu::Pause::system_call);
        }
        ASSERT_EQ(visible(fast.core), visible(slow.core));
        ASSERT_EQ(std::memcmp(fast.at(Bench::data), slow.at(Bench::data), Bench::size), 0);
        ASSERT_GT(fast.core.compiled_instructions, fast.core.instructions / 2);
    }
}

// The engines share their meanings, so those that use the host's floats are checked against integers here.
TEST(PpuFloats, AgreeWithTheExactArithmetic) {
    using ppu::FloatOp;
    Random random(1);
    Bench bench(Engine::interpreter, true);
    const std::vector<std::pair<Op, FloatOp>> pairs{
        {Op::fadd, FloatOp::add},      {Op::fsub, FloatOp::subtract},      {Op::fmul, FloatOp::multiply},
        {Op::fdiv, FloatOp::divide},   {Op::fsqrt, FloatOp::root},         {Op::fmadd, FloatOp::madd},
        {Op::fmsub, FloatOp::msub},    {Op::fnmadd, FloatOp::nmadd},       {Op::fnmsub, FloatOp::nmsub},
        {Op::frsp, FloatOp::round},    {Op::fctiw, FloatOp::to_word},      {Op::fctiwz, FloatOp::to_word_cut},
        {Op::fctid, FloatOp::to_long}, {Op::fctidz, FloatOp::to_long_cut}, {Op::fcfid, FloatOp::from_long}};
    for (unsigned trial = 0; trial < cases(200000); ++trial) {
        const auto [op, operation] = pairs[random.below(pairs.size())];
        // A single form's row follows its double's.
        const bool single = op == Op::frsp || (operation < FloatOp::round && random.one_in(2));
        const u32 word = encode(static_cast<Op>(static_cast<int>(op) + (single && op != Op::frsp)), {3, 4, 5, 6});
        bench.load({&word, 1});
        ppu::State& state = bench.core.state;
        for (const int n : {4, 5, 6})
            state.fpr[n] = single && op != Op::frsp
                               ? std::bit_cast<u64>(double{std::bit_cast<float>(
                                     random.one_in(2) ? random.tame_single() : random.extreme_single())})
                               : random.any_double(random.one_in(2));
        const u32 rounding = random.below(4);
        state.set_fpscr(rounding);
        const ppu::FloatResult exact = ppu::compute_exactly(static_cast<u8>(operation) | single * ppu::single_precision,
                                                            state.fpr[4], state.fpr[5], state.fpr[6], rounding);
        bench.run();
        ASSERT_EQ(std::pair(state.fpr[3], state.fpscr()),
                  std::pair(exact.bits, ppu::fpscr::raise(rounding, exact.status)))
            << ppu::disassemble(word, 0) << std::hex << " " << state.fpr[4] << " " << state.fpr[5] << " "
            << state.fpr[6] << " rounding " << rounding;
    }
}

} // namespace
} // namespace cellar::test
