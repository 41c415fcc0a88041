// A machine with one SPE, and the ways in which tests run it.
#pragma once

#include "support/tools.h"

#include <cellar/machine.h>

#include <gtest/gtest.h>

#include <map>

namespace cellar::test {

struct Mode {
    const char* name;
    Options options;
};

inline void PrintTo(const Mode& mode, std::ostream* out) { *out << mode.name; }

/// None of them uses the disk cache, and the JIT ones compile whatever runs twice.
inline const Mode interpreter{"interpreter", {.engine = Engine::interpreter}};
inline const Mode cycle_model{"cycles", {.cycles = true}};
inline const Mode jit_avx2{"avx2", {.host_level = HostLevel::avx2, .cache = false, .eager_jit = true}};
inline const Mode jit_avx512{"avx512", {.host_level = HostLevel::avx512, .cache = false, .eager_jit = true}};
inline const Mode jit_best{"jit", {.cache = false, .eager_jit = true}};

/// A test that runs once in each of several modes.
class InModes : public testing::TestWithParam<Mode> {
protected:
    void SetUp() override {
        if (!host_supports(options().host_level))
            GTEST_SKIP() << "this computer cannot run " << GetParam().name << " code";
    }
    static const Options& options() { return GetParam().options; }
    static bool compiles() { return options().eager_jit; }
};

#define IN_MODES(Suite, ...)                                                                                           \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(__VA_ARGS__), [](const auto& info) { return info.param.name; })

struct Rig {
    /// Where `memory` is mapped.
    static constexpr std::uint64_t base = 0x10000;

    explicit Rig(const Options& options, std::string_view source = {});

    /// Assembles with the macros of support/macros.s.
    static Program build(std::string_view source);
    void load(std::string_view source);
    /// Runs the SPE until it stops, and fails the test unless it exits with status 0.
    void finish();

    std::uint32_t word(unsigned register_number) const { return spe.get_register(register_number)[0]; }
    /// The preferred words of four registers in a row.
    Quadword words(unsigned first) const { return {word(first), word(first + 1), word(first + 2), word(first + 3)}; }
    std::uint32_t local_word(std::uint32_t address) const;
    void put_words(std::uint32_t address, std::span<const std::uint32_t> words);
    std::uint32_t symbol(std::string_view name) const { return program.value().symbol(name).value(); }

    Machine machine;
    Spe& spe;
    std::span<std::uint8_t> memory;
    std::optional<Program> program;
};

std::uint32_t big_word(std::span<const std::uint8_t> bytes, std::size_t offset);

/// The rows of a tab-separated file with a header.
std::vector<std::map<std::string, std::string>> read_table(const std::filesystem::path& path);

} // namespace cellar::test
