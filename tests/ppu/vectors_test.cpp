// Results recorded on a PS3.
#include "isa/ppu/floats.h"
#include "ppu/bench.h"
#include "support/rig.h"

#include <fmt/core.h>

namespace cellar::test {
namespace {

using ppu::Op;
using Sample = std::map<std::string, std::string>;

u64 hex(const std::string& text) { return text == "-" ? 0 : std::stoull(text, nullptr, 16); }
Quad quad(const std::string& text) { return U64{hex(text.substr(16)), hex(text.substr(0, 16))}; }

/// Register 3 takes the result, and 4 onwards hold the operands.
u32 word_for(const Sample& sample) {
    const std::string& mnemonic = sample.at("mnemonic");
    const bool dot = mnemonic.ends_with('.');
    const auto row = std::ranges::find_if(ppu::rows, [&](const ppu::Row& it) {
        return it.mnemonic() == mnemonic.substr(0, mnemonic.size() - dot) &&
               ((it.traits & ppu::records) || dot == bool(it.traits & ppu::always_records));
    });
    std::vector<u32> numbers{3};
    for (const char letter : row->arguments())
        if (std::strchr("DABabcxyz", letter))
            numbers.push_back(3 + numbers.size());
    std::istringstream immediates(sample.at("imm") == "-" ? "" : sample.at("imm"));
    for (std::string one; std::getline(immediates, one, ',');)
        numbers.push_back(std::stol(one));
    numbers.resize(5);
    return encode(static_cast<Op>(row - ppu::rows.begin()),
                  {numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]}, dot);
}

class PpuVectors : public testing::TestWithParam<Engine> {
protected:
    void SetUp() override {
        if (!std::filesystem::exists(shared("vectors")))
            GTEST_SKIP() << shared("vectors") << " is absent";
    }

    /// Each distinct instruction becomes a program of its own, which runs until it is compiled.
    void check(const char* name, auto prepare, auto verify) {
        const Scratch scratch;
        write_file(scratch / "table", run_command({"/bin/gzip", "-dc", shared("vectors") / name}).out);
        const std::vector<Sample> table = read_table(scratch / "table");
        ASSERT_GT(table.size(), 10000U);
        Bench bench(GetParam(), true);
        std::map<u32, u32> addresses;
        for (const Sample& sample : table)
            if (const auto [entry, fresh] = addresses.emplace(word_for(sample), Bench::code + 128 * addresses.size());
                fresh) {
                // A region this short would not be worth entering.
                std::vector<u32> words(20, encode(Op::ori));
                words[0] = encode(Op::b, {4});
                words[1] = entry->first;
                bench.load(words, entry->second);
                for (int warming = 0; warming < 3; ++warming)
                    bench.run(entry->second);
            }
        int failures = 0;
        for (const Sample& sample : table) {
            const u64 compiled = bench.core.compiled_instructions;
            ppu::State& state = bench.core.state = {};
            prepare(sample, state);
            ASSERT_EQ(bench.run(addresses[word_for(sample)]), ppu::Pause::system_call);
            ASSERT_EQ(bench.core.compiled_instructions > compiled, GetParam() == Engine::jit) << sample.at("mnemonic");
            if (const std::string wrong = verify(sample, state); !wrong.empty() && ++failures < 20)
                ADD_FAILURE() << testing::PrintToString(sample) << " gives " << wrong;
        }
        EXPECT_EQ(failures, 0);
    }
};
INSTANTIATE_TEST_SUITE_P(, PpuVectors, testing::Values(Engine::interpreter, Engine::jit),
                         [](const auto& info) { return info.param == Engine::jit ? "jit" : "interpreter"; });

std::string differences(const Sample& sample, std::initializer_list<std::pair<const char*, u64>> results) {
    std::string wrong;
    for (const auto& [column, value] : results)
        if (sample.at(column) != "-" && hex(sample.at(column)) != value)
            wrong += fmt::format("{} {:x} ", column, value);
    return wrong;
}

TEST_P(PpuVectors, Integers) {
    check(
        "ppu_int.tsv.gz",
        [](const Sample& sample, ppu::State& state) {
            state.gpr[4] = hex(sample.at("ra")), state.gpr[5] = hex(sample.at("rb"));
        },
        [](const Sample& sample, const ppu::State& state) {
            return differences(sample, {{"result", state.gpr[3]}, {"xer_out", state.xer()}, {"cr_out", state.cr()}});
        });
}

TEST_P(PpuVectors, Floats) {
    check(
        "ppu_float.tsv.gz",
        [](const Sample& sample, ppu::State& state) {
            for (const int n : {1, 2, 3})
                state.fpr[3 + n] = hex(sample.at(fmt::format("op{}", n)));
        },
        [](const Sample& sample, const ppu::State& state) {
            // Eight digits are what `stfs` stored.
            ppu::FloatUnit unit;
            const u64 result = sample.at("result").size() == 8
                                   ? ppu::meaning::narrow_single(unit, std::bit_cast<double>(state.fpr[3]))
                                   : state.fpr[3];
            return differences(sample, {{"result", result}, {"fpscr_out", state.fpscr()}, {"cr_out", state.cr()}});
        });
}

TEST_P(PpuVectors, VectorIntegers) {
    check(
        "ppu_vmx_int.tsv.gz",
        [](const Sample& sample, ppu::State& state) {
            state.vr[4] = quad(sample.at("va")), state.vr[5] = quad(sample.at("vb"));
        },
        [](const Sample& sample, const ppu::State& state) {
            return (any(state.vr[3] ^ quad(sample.at("result"))) ? "another result " : "") +
                   differences(sample, {{"vscr_out", state.vscr()}});
        });
}

} // namespace
} // namespace cellar::test
