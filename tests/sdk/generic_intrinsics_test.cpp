// Each overload of each generic intrinsic that computes something.
#include "overloads.h"

#include <fmt/core.h>

#include <cmath>

namespace cellar::test {
namespace {

using I = Integer;

const Types bytes{uchar16, char16}, words{uint4, int4}, floats{float4, double2};
const Types halves_and_words{ushort8, short8, uint4, int4};
const Types narrow{uchar16, char16, ushort8, short8, uint4, int4};
const Types all{uchar16, char16, ushort8, short8, uint4, int4, ullong2, llong2, float4, double2};

I low32(I x) { return x & 0xffffffff; }
Wide rotate(Wide x, unsigned n) { return n % 128 ? x << n % 128 | x >> (128 - n % 128) : x; }
Wide left(Wide x, unsigned n) { return n < 128 ? x << n : 0; }
Wide right(Wide x, unsigned n) { return n < 128 ? x >> n : 0; }

TEST_F(Overloads, AddAndSubtract) {
    const auto sum = [](I a, I b, I) { return a + b; };
    for (const Type& t : {ushort8, short8, uint4, int4, float4, double2}) {
        expect_each(t, "spu_add(a, b)", {t, t}, sum);
        expect_each(t, "spu_sub(a, b)", {t, t}, [](I a, I b, I) { return a - b; });
    }
    for (const Type& t : halves_and_words) {
        expect_with_scalar(t, "spu_add", t, sum);
        expect_each(t, "spu_sub(-7, a)", {t}, [](I a, I, I) { return -7 - a; });
        expect_each(t, "spu_sub(9999U, a)", {t}, [](I a, I, I) { return 9999 - a; });
    }
    for (const Type& t : words) {
        expect_each(t, "spu_addx(a, b, c)", {t, t, t}, [](I a, I b, I c) { return a + b + (c & 1); });
        expect_each(t, "spu_subx(a, b, c)", {t, t, t}, [](I a, I b, I c) { return a - b - 1 + (c & 1); });
        expect_each(t, "spu_genc(a, b)", {t, t}, [](I a, I b, I) { return (low32(a) + low32(b)) >> 32; });
        expect_each(t, "spu_genb(a, b)", {t, t}, [](I a, I b, I) { return low32(a) >= low32(b); });
        expect_each(t, "spu_gencx(a, b, c)", {t, t, t},
                    [](I a, I b, I c) { return (low32(a) + low32(b) + (c & 1)) >> 32; });
        expect_each(t, "spu_genbx(a, b, c)", {t, t, t}, [](I a, I b, I c) { return low32(a) + (c & 1) > low32(b); });
    }
    expect_each(uchar16, "spu_absd(a, b)", {uchar16, uchar16}, [](I a, I b, I) { return std::abs(a - b); });
    expect_each(uchar16, "spu_avg(a, b)", {uchar16, uchar16}, [](I a, I b, I) { return (a + b + 1) / 2; });
    expect(ushort8, "spu_sumb(a, b)", {uchar16, uchar16}, [](Wide a, Wide b, Wide) {
        return ushort8.make([&](unsigned n) {
            I total = 0;
            for (unsigned byte = 0; byte < 4; ++byte)
                total += uchar16.element(n % 2 ? a : b, n / 2 * 4 + byte);
            return total;
        });
    });
}

TEST_F(Overloads, Multiply) {
    for (const Type& t : floats) {
        expect_each(t, "spu_mul(a, b)", {t, t}, [](I a, I b, I) { return a * b; });
        expect_each(t, "spu_madd(a, b, c)", {t, t, t}, [](I a, I b, I c) { return a * b + c; });
        expect_each(t, "spu_msub(a, b, c)", {t, t, t}, [](I a, I b, I c) { return a * b - c; });
        expect_each(t, "spu_nmsub(a, b, c)", {t, t, t}, [](I a, I b, I c) { return c - a * b; });
    }
    expect_each(double2, "spu_nmadd(a, b, c)", {double2, double2, double2}, [](I a, I b, I c) { return -a * b - c; });

    // Each word's result comes from one half of it in `a`, one in `b`, and the whole word in `c`.
    const auto of_halves = [&](const Type& t, const char* expression, unsigned in_a, unsigned in_b,
                               const ElementModel& model) {
        const Type word = t.is_signed ? int4 : uint4;
        expect(word, expression, {t, t, word}, [=](Wide a, Wide b, Wide c) {
            return word.make([&](unsigned n) {
                return model(t.element(a, 2 * n + in_a), t.element(b, 2 * n + in_b), word.element(c, n));
            });
        });
    };
    for (const Type& t : {ushort8, short8}) {
        of_halves(t, "spu_mule(a, b)", 0, 0, [](I a, I b, I) { return a * b; });
        of_halves(t, "spu_mulo(a, b)", 1, 1, [](I a, I b, I) { return a * b; });
        of_halves(t, "spu_mulo(a, 300)", 1, 1, [](I a, I, I) { return a * 300; });
        of_halves(t, "spu_mulo(a, -3)", 1, 1, [=](I a, I, I) { return a * (t.is_signed ? -3 : 65533); });
        of_halves(t, "spu_mhhadd(a, b, c)", 0, 0, [](I a, I b, I c) { return a * b + c; });
    }
    of_halves(short8, "spu_madd(a, b, c)", 1, 1, [](I a, I b, I c) { return a * b + c; });
    of_halves(short8, "spu_mulh(a, b)", 0, 1, [](I a, I b, I) { return a * b << 16; });
    of_halves(short8, "spu_mulsr(a, b)", 1, 1, [](I a, I b, I) { return a * b >> 16; });

    // The estimates are good to 12 bits, which rounds to the whole number that they stand for.
    expect_each(int4, "spu_convts(spu_madd(spu_re(a), a * 1000, spu_splats(0.5f)), 0)", {float4},
                [](I, I, I) { return 1000; });
    expect_each(int4, "spu_convts(spu_madd(spu_rsqrte(a * a), a * a, spu_splats(0.5f)), 0)", {float4},
                [](I a, I, I) { return std::abs(a); });
}

TEST_F(Overloads, Compare) {
    const auto equal = [](I a, I b, I) { return -I{a == b}; };
    const auto greater = [](I a, I b, I) { return -I{a > b}; };
    for (const Type& t : narrow) {
        expect_with_scalar(t.as_unsigned(), "spu_cmpeq", t, equal);
        expect_with_scalar(t.as_unsigned(), "spu_cmpgt", t, greater);
    }
    for (const Type& t : {uchar16, char16, ushort8, short8, uint4, int4, float4, double2}) {
        expect_each(t.as_unsigned(), "spu_cmpeq(a, b)", {t, t}, equal);
        expect_each(t.as_unsigned(), "spu_cmpgt(a, b)", {t, t}, greater);
    }
    for (const Type& t : floats) {
        expect_each(t.as_unsigned(), "spu_cmpabseq(a, -b)", {t, t}, [](I a, I b, I) { return -I{a * a == b * b}; });
        expect_each(t.as_unsigned(), "spu_cmpabsgt(a, b)", {t, t}, [](I a, I b, I) { return -I{a * a > b * b}; });
    }
    for (unsigned bit = 0; bit < 7; ++bit) {
        // Or-ing in the exponent of infinity makes the rare classes common.
        for (const I extra : {I{0}, I{0x7ff} << 52}) {
            const auto call = fmt::format("spu_testsv((vec_double2)(a | {}ULL), {})", extra, 1 << bit);
            expect_each(ullong2, call, {ullong2}, [=](I a, I, I) {
                const auto x = std::bit_cast<double>(a | extra);
                const unsigned positive = std::isinf(x) ? 5 : x == 0 ? 3 : std::isnormal(x) ? 9 : 1;
                return -I{bit == (std::isnan(x) ? 6 : positive - std::signbit(x))};
            });
        }
    }
}

TEST_F(Overloads, Logic) {
    for (const Type& t : all) {
        expect(t, "spu_and(a, b)", {t, t}, [](Wide a, Wide b, Wide) { return a & b; });
        expect(t, "spu_andc(a, b)", {t, t}, [](Wide a, Wide b, Wide) { return a & ~b; });
        expect(t, "spu_nand(a, b)", {t, t}, [](Wide a, Wide b, Wide) { return ~(a & b); });
        expect(t, "spu_or(a, b)", {t, t}, [](Wide a, Wide b, Wide) { return a | b; });
        expect(t, "spu_orc(a, b)", {t, t}, [](Wide a, Wide b, Wide) { return a | ~b; });
        expect(t, "spu_nor(a, b)", {t, t}, [](Wide a, Wide b, Wide) { return ~(a | b); });
        expect(t, "spu_xor(a, b)", {t, t}, [](Wide a, Wide b, Wide) { return a ^ b; });
        expect(t, "spu_eqv(a, b)", {t, t}, [](Wide a, Wide b, Wide) { return ~(a ^ b); });
        expect(t, "spu_sel(a, b, c)", {t, t, t.as_unsigned()},
               [](Wide a, Wide b, Wide c) { return (a & ~c) | (b & c); });
        expect(t, "spu_shuffle(a, b, c)", {t, t, uchar16}, [](Wide a, Wide b, Wide c) {
            return uchar16.make([&](unsigned n) -> I {
                const I pick = uchar16.element(c, n);
                if (pick >= 0x80)
                    return pick < 0xc0 ? 0 : pick < 0xe0 ? 0xff : 0x80;
                return uchar16.element(pick & 16 ? b : a, pick & 15);
            });
        });
    }
    for (const Type& t : narrow) {
        expect_with_scalar(t, "spu_and", t, [](I a, I b, I) { return a & b; });
        expect_with_scalar(t, "spu_or", t, [](I a, I b, I) { return a | b; });
        expect_with_scalar(t, "spu_xor", t, [](I a, I b, I) { return a ^ b; });
    }
    for (const Type& t : words)
        expect(t, "spu_orx(a)", {t}, [](Wide a, Wide, Wide) { return (a | a >> 32 | a >> 64 | a >> 96) << 96; });
}

TEST_F(Overloads, CountAndGatherBits) {
    for (const Type& t : bytes)
        expect_each(uchar16, "spu_cntb(a)", {t}, [](I a, I, I) { return std::popcount(static_cast<std::uint8_t>(a)); });
    for (const Type& t : {uint4, int4, float4})
        expect(uint4, "spu_cntlz(a)", {t}, [](Wide a, Wide, Wide) {
            return uint4.make([&](unsigned n) { return std::countl_zero<std::uint32_t>(uint4.element(a, n)); });
        });
    for (const Type& t : {uchar16, char16, ushort8, short8, uint4, int4, float4})
        expect(uint4, "spu_gather(a)", {t}, [=](Wide a, Wide, Wide) {
            Wide gathered = 0;
            for (unsigned n = 0; n < t.count(); ++n)
                gathered = gathered << 1 | (t.as_unsigned().element(a, n) & 1);
            return gathered << 96;
        });
    for (const auto& [name, t] : {std::pair("spu_maskb", uchar16), {"spu_maskh", ushort8}, {"spu_maskw", uint4}}) {
        const auto mask = [t](I bits) {
            return t.make([&](unsigned n) { return -(bits >> (t.count() - 1 - n) & 1); });
        };
        expect(t, name + std::string("(a[1])"), {int4}, [=](Wide a, Wide, Wide) { return mask(int4.element(a, 1)); });
        expect(t, name + std::string("(0x71a6d)"), {}, [=](Wide, Wide, Wide) { return mask(0x71a6d); });
    }
}

TEST_F(Overloads, ShiftElements) {
    for (const Type& t : halves_and_words) {
        const I bits = t.bits, ones = (I{1} << bits) - 1;
        const auto count = [=](I n) { return std::min(n & (2 * bits - 1), bits); };
        const auto logical = [=](I a, I n) { return (a & ones) >> count(n); };
        const auto arithmetic = [=](I a, I n) { return a << (64 - bits) >> (64 - bits) >> count(n); };
        const auto shift = [&](const std::string& name, const Type& counts, const std::function<I(I, I)>& model) {
            const auto each = [=](I a, I n, I) { return model(a, n); };
            expect_each(t, name + "(a, b)", {t, counts}, each);
            expect_with_scalar(t, name, t, each);
        };
        shift("spu_rl", t.as_signed(),
              [=](I a, I n) { return a << (n & (bits - 1)) | logical(a, bits - (n & (bits - 1))); });
        shift("spu_sl", t.as_unsigned(), [=](I a, I n) { return a << count(n); });
        shift("spu_sr", t.as_unsigned(), logical);
        shift("spu_sra", t.as_unsigned(), arithmetic);
        shift("spu_rlmask", t.as_signed(), [=](I a, I n) { return logical(a, -n); });
        shift("spu_rlmaska", t.as_signed(), [=](I a, I n) { return arithmetic(a, -n); });
    }
}

TEST_F(Overloads, ShiftQuadwords) {
    const auto shift = [&](const std::string& name, Wide (*move)(Wide, unsigned), I (*places)(I)) {
        for (const Type& t : all)
            expect(t, name + "(a, b[2])", {t, int4},
                   [=](Wide a, Wide b, Wide) { return move(a, places(int4.element(b, 2))); });
        for (const I n : {0, 5, 19, 100, -3, -16, -43, 1000})
            expect(uint4, fmt::format("{}(a, {})", name, n), {},
                   [=](Wide a, Wide, Wide) { return move(a, places(n)); });
    };
    const auto by_bits = [](I n) { return n & 7; };
    const auto by_bytes = [](I n) { return (n & 31) * 8; };
    const auto by_whole_bytes = [](I n) { return n & 0xf8; };
    for (const auto& [stem, move] : {std::pair("spu_rlqw", &rotate), {"spu_slqw", left}, {"spu_srqw", right}}) {
        shift(stem, move, by_bits);
        shift(stem + std::string("byte"), move, by_bytes);
        shift(stem + std::string("bytebc"), move, by_whole_bytes);
    }
    shift("spu_rlmaskqw", right, [](I n) { return -n & 7; });
    shift("spu_rlmaskqwbyte", right, [](I n) { return (-n & 31) * 8; });
    shift("spu_rlmaskqwbytebc", right, [](I n) { return (-(n >> 3) & 31) * 8; });
}

TEST_F(Overloads, Convert) {
    const auto widen = [&](const Type& from, const Type& to, unsigned half) {
        expect(to, "spu_extend(a)", {from},
               [=](Wide a, Wide, Wide) { return to.make([&](unsigned n) { return from.element(a, 2 * n + half); }); });
    };
    widen(char16, short8, 1);
    widen(short8, int4, 1);
    widen(int4, llong2, 1);
    widen(float4, double2, 0);
    expect(float4, "spu_roundtf(a)", {double2}, [](Wide a, Wide, Wide) {
        return float4.make([&](unsigned n) { return n % 2 ? 0 : double2.element(a, n / 2); });
    });

    // A scale is a constant or, with `b`, a variable.
    for (const auto& [scale, constant] : {std::pair("0", 0), {"7", 7}, {"24", 24}, {"127", 127}, {"b[0] & 127", -1}}) {
        const auto power = [constant](Wide b) { return constant < 0 ? uint4.element(b, 0) & 127 : constant; };
        for (const Type& t : words) {
            const double least = t.is_signed ? INT32_MIN : 0.0, most = t.is_signed ? INT32_MAX : double{UINT32_MAX};
            expect(t, fmt::format("spu_convt{}(a, {})", t.is_signed ? 's' : 'u', scale), {float4},
                   [=](Wide a, Wide b, Wide) {
                       return t.make([&](unsigned n) {
                           return static_cast<I>(std::clamp(std::ldexp(float4.element(a, n), power(b)), least, most));
                       });
                   });
            expect(float4, fmt::format("spu_convtf(a >> 8, {})", scale), {t}, [=](Wide a, Wide b, Wide) {
                return uint4.make([&](unsigned n) {
                    const auto x = static_cast<float>(std::ldexp(t.element(a, n) >> 8, -power(b)));
                    return std::isnormal(x) ? std::bit_cast<std::uint32_t>(x) : 0;
                });
            });
        }
    }
}

TEST_F(Overloads, MoveElements) {
    for (const Type& t : all) {
        for (const auto& [index, constant] : {std::pair("0", 0), {"1", 1}, {"3", 3}, {"22", 22}, {"c[0]", -1}}) {
            const auto place = [=](Wide c) { return (constant < 0 ? uint4.element(c, 0) : constant) % t.count(); };
            expect(t, fmt::format("spu_splats(spu_extract(a, {}))", index), {t},
                   [=](Wide a, Wide, Wide c) { return t.splat(t.element(a, place(c))); });
            expect(t, fmt::format("spu_splats(spu_extract(spu_promote(a[1], {0}), {0}))", index), {t},
                   [=](Wide a, Wide, Wide) { return t.splat(t.element(a, 1)); });
            expect(t, fmt::format("spu_insert(b[1], a, {})", index), {t, t}, [=](Wide a, Wide b, Wide c) {
                return t.make([&](unsigned n) { return n == place(c) ? t.element(b, 1) : t.element(a, n); });
            });
        }
        // The vector decides the type, whatever the scalar's.
        for (const char* scalar : {"7", "7U", "7L", "7ULL", "7.0f", "7.0", "(char)7"})
            expect(t, fmt::format("spu_insert({}, a, 1)", scalar), {t}, [=](Wide a, Wide, Wide) {
                return t.make([&](unsigned n) { return n == 1 ? 7 : t.element(a, n); });
            });
        expect(t, fmt::format("spu_splats(({})-9)", t.scalar), {}, [=](Wide, Wide, Wide) { return t.splat(-9); });
    }
    for (const auto& [scalar, t] : {std::pair("(char)7", uchar16), {"7L", int4}, {"7UL", uint4}, {"7.0L", double2}})
        expect(t, fmt::format("spu_splats({})", scalar), {}, [t](Wide, Wide, Wide) { return t.splat(7); });
}

TEST_F(Overloads, CastThePreferredSlot) {
    for (const Type& t : all) {
        // "vec_uchar16" gives "uchar".
        const std::string name = t.name.substr(4, t.name.find_first_of("1248") - 4);
        const unsigned slot = t.bits < 32 ? 32 / t.bits - 1 : 0;
        expect(t, fmt::format("spu_splats(si_to_{}((qword)a))", name), {t},
               [=](Wide a, Wide, Wide) { return t.splat(t.element(a, slot)); });
        expect(t, fmt::format("spu_splats((({})si_from_{}(a[1]))[{}])", t.name, name, slot), {t},
               [=](Wide a, Wide, Wide) { return t.splat(t.element(a, 1)); });
    }
    expect(uint4, "spu_splats(__builtin_si_to_uint(si_from_ptr((char*)si_to_ptr((qword)a) + 4)))", {},
           [](Wide a, Wide, Wide) { return uint4.splat(uint4.element(a, 0) + 4); });
}

} // namespace
} // namespace cellar::test
