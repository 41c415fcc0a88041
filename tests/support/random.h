// Seeded operands, heavy in the values at which arithmetic goes wrong.
#pragma once

#include <cellar/spe.h>

#include <cstdlib>
#include <random>

namespace cellar::test {

class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    std::uint32_t word() { return static_cast<std::uint32_t>(engine_()); }
    std::uint32_t below(std::size_t bound) { return static_cast<std::uint32_t>(engine_() % bound); }
    bool one_in(std::uint32_t n) { return below(n) == 0; }
    template <class T>
    T among(std::initializer_list<T> choices) {
        return choices.begin()[below(choices.size())];
    }

    std::uint32_t tame_single() { return (word() & 0x80000000) | (120 + below(12)) << 23 | fraction(23); }
    std::uint32_t extreme_single() {
        const std::uint32_t exponent =
            among({0U, 0U, 1U, 2U, 24U, 63U, 64U, 86U, 87U, 127U, 158U, 186U, 187U, 190U, 191U, 253U, 254U, 255U});
        return (word() & 0x80000000) | (one_in(4) ? below(256) : exponent) << 23 | fraction(23);
    }
    std::uint64_t any_double(bool extreme) {
        const std::uint64_t exponent =
            extreme ? among({0U, 0U, 1U, 2U, 511U, 873U, 896U, 897U, 1150U, 1151U, 1535U, 2046U, 2047U, below(2048)})
                    : 1015 + below(16);
        return std::uint64_t{word() & 1} << 63 | exponent << 52 | fraction(52);
    }

    Quadword quadword(bool extreme) {
        Quadword value{};
        const std::uint32_t sort = below(extreme ? 5 : 3);
        for (std::size_t n = 0; n < 4; ++n) {
            if (sort == 0 && n % 2) {
                const std::uint64_t bits = any_double(extreme);
                value[n - 1] = bits >> 32;
                value[n] = static_cast<std::uint32_t>(bits);
            } else if (sort == 3) {
                value[n] = among({0U, 1U, ~0U, 0x80000000U, 0x7fffffffU, 0x8000U, 0xffffU, below(70), -below(70)});
            } else {
                value[n] = sort == 4 ? word() : extreme && one_in(2) ? extreme_single() : tame_single();
            }
        }
        return value;
    }

private:
    std::uint64_t fraction(unsigned bits) {
        const std::uint64_t all = (std::uint64_t{1} << bits) - 1, any = engine_();
        return among<std::uint64_t>({0, all, 1, any, any, any << below(bits), any << (bits - 3)}) & all;
    }

    std::mt19937_64 engine_;
};

/// A property test's number of cases, which CELLAR_TEST_SCALE multiplies for a longer search.
inline unsigned cases(unsigned usual) {
    const char* scale = std::getenv("CELLAR_TEST_SCALE");
    return usual * (scale ? std::stoul(scale) : 1);
}

} // namespace cellar::test
