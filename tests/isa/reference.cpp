#include "reference.h"

#include "isa/soft_float.h"

#include <cmath>
#include <map>

namespace cellar::test {
namespace {

using soft::u128;
using Function = std::function<u128(const Operands&)>;

u128 whole(const Quadword& q) { return u128{q[0]} << 96 | u128{q[1]} << 64 | u128{q[2]} << 32 | q[3]; }
u64 ones(unsigned bits) { return ~u64{0} >> (64 - bits); }
u64 element(const Quadword& q, unsigned bits, unsigned n) {
    return static_cast<u64>(whole(q) >> (128 - bits * (n + 1))) & ones(bits);
}
i64 extend(u64 x, unsigned bits) { return static_cast<i64>(x << (64 - bits)) >> (64 - bits); }

u128 build(unsigned bits, auto at) {
    u128 result = 0;
    for (unsigned n = 0; n < 128 / bits; ++n)
        result = result << bits | (static_cast<u64>(at(n)) & ones(bits));
    return result;
}

struct Lane {
    u64 a, b, c, t;
    unsigned bits;
    i64 signed_a() const { return extend(a, bits); }
    i64 signed_b() const { return extend(b, bits); }
};

u32 truncate_single(soft::Number x) {
    const int biased = x.exponent + soft::width(x.significand) - 1 + 127;
    if (!x.significand || biased < 1)
        return 0;
    const u32 sign = x.negative ? 0x80000000 : 0;
    const auto fraction = static_cast<u32>(x.significand << (128 - soft::width(x.significand)) >> 104) & 0x7fffff;
    return sign | (biased > 255 ? 0x7fffffff : biased << 23 | fraction);
}

u32 fused(u64 a, u64 b, u64 c) {
    const auto number = [](u64 x) { return soft::unpack(soft::binary32, x); };
    return truncate_single(soft::add(soft::multiply(number(a), number(b)), number(c), soft::Rounding::toward_zero));
}

double value(u64 single) {
    const soft::Number x = soft::unpack(soft::binary32, single);
    return std::ldexp(static_cast<double>(x.significand), x.exponent) * (x.negative ? -1 : 1);
}

class Table : public std::map<std::string_view, Function> {
public:
    Table() {
        add_arithmetic();
        add_logic();
        add_shifts();
        add_permutes();
        add_singles();
    }

private:
    /// `names` holds the word, halfword and byte forms, and then the same with an immediate for b.
    void lanes(const std::array<const char*, 6>& names, const std::function<u64(Lane)>& compute) {
        for (unsigned form = 0; form < names.size(); ++form) {
            if (!names[form])
                continue;
            (*this)[names[form]] = [=](const Operands& o) {
                const unsigned bits = 32 >> form % 3;
                return build(bits, [&](unsigned n) {
                    return compute({element(o.a, bits, n), form < 3 ? element(o.b, bits, n) : o.immediate & ones(bits),
                                    element(o.c, bits, n), element(o.t, bits, n), bits});
                });
            };
        }
    }

    /// Quadword shifts: by bits, by bytes and by bytes from a count of bits, then the first two with an immediate.
    void quad_shifts(const std::array<const char*, 5>& names, bool negated, u32 byte_mask, u128 (*shift)(u128, u32)) {
        for (unsigned form = 0; form < names.size(); ++form) {
            (*this)[names[form]] = [=](const Operands& o) {
                u32 count = form > 2 ? o.immediate : o.b[0] >> (form == 2 ? 3 : 0);
                count = negated ? -count : count;
                return shift(whole(o.a), form % 3 == 0 ? count & 7 : (count & byte_mask) * 8);
            };
        }
    }

    void add_arithmetic() {
        lanes({"a", "ah", nullptr, "ai", "ahi"}, [](Lane x) { return x.a + x.b; });
        lanes({"sf", "sfh", nullptr, "sfi", "sfhi"}, [](Lane x) { return x.b - x.a; });
        lanes({"addx"}, [](Lane x) { return x.a + x.b + x.t % 2; });
        lanes({"sfx"}, [](Lane x) { return x.b - x.a - (1 - x.t % 2); });
        lanes({"cg"}, [](Lane x) { return (x.a + x.b) >> 32; });
        lanes({"cgx"}, [](Lane x) { return (x.a + x.b + x.t % 2) >> 32; });
        lanes({"bg"}, [](Lane x) { return x.b >= x.a; });
        lanes({"bgx"}, [](Lane x) { return x.t % 2 ? x.b >= x.a : x.b > x.a; });
        lanes({"mpy", nullptr, nullptr, "mpyi"}, [](Lane x) { return extend(x.a, 16) * extend(x.b, 16); });
        lanes({"mpyu", nullptr, nullptr, "mpyui"}, [](Lane x) { return x.a % 65536 * (x.b % 65536); });
        lanes({"mpya"}, [](Lane x) { return extend(x.a, 16) * extend(x.b, 16) + x.c; });
        lanes({"mpyh"}, [](Lane x) { return (x.a >> 16) * (x.b % 65536) << 16; });
        lanes({"mpys"}, [](Lane x) { return extend(x.a, 16) * extend(x.b, 16) >> 16; });
        lanes({"mpyhh"}, [](Lane x) { return (x.signed_a() >> 16) * (x.signed_b() >> 16); });
        lanes({"mpyhha"}, [](Lane x) { return (x.signed_a() >> 16) * (x.signed_b() >> 16) + x.t; });
        lanes({"mpyhhu"}, [](Lane x) { return (x.a >> 16) * (x.b >> 16); });
        lanes({"mpyhhau"}, [](Lane x) { return (x.a >> 16) * (x.b >> 16) + x.t; });
        lanes({"clz"}, [](Lane x) { return 32 - std::bit_width(x.a); });
        lanes({nullptr, nullptr, "cntb"}, [](Lane x) { return std::popcount(x.a); });
        lanes({nullptr, nullptr, "avgb"}, [](Lane x) { return (x.a + x.b + 1) / 2; });
        lanes({nullptr, nullptr, "absdb"}, [](Lane x) { return x.a > x.b ? x.a - x.b : x.b - x.a; });
        lanes({"xshw", "xsbh"}, [](Lane x) { return extend(x.a, x.bits / 2); });
        lanes({"sumb"}, [](Lane x) {
            const auto sum = [](u64 w) { return w % 256 + (w >> 8) % 256 + (w >> 16) % 256 + (w >> 24); };
            return sum(x.b) << 16 | sum(x.a);
        });
        (*this)["xswd"] = [](auto& o) { return build(64, [&](unsigned n) { return extend(o.a[2 * n + 1], 32); }); };
        lanes({"ceq", "ceqh", "ceqb", "ceqi", "ceqhi", "ceqbi"}, [](Lane x) { return -(x.a == x.b); });
        lanes({"clgt", "clgth", "clgtb", "clgti", "clgthi", "clgtbi"}, [](Lane x) { return -(x.a > x.b); });
        lanes({"cgt", "cgth", "cgtb", "cgti", "cgthi", "cgtbi"}, [](Lane x) { return -(x.signed_a() > x.signed_b()); });
    }

    void add_logic() {
        lanes({nullptr, nullptr, nullptr, "il", "ilh"}, [](Lane x) { return x.b; });
        lanes({nullptr, nullptr, nullptr, "ila"}, [](Lane x) { return x.b; });
        lanes({nullptr, nullptr, nullptr, "ilhu"}, [](Lane x) { return x.b << 16; });
        lanes({nullptr, nullptr, nullptr, "iohl"}, [](Lane x) { return x.t | x.b; });
        lanes({"and", nullptr, nullptr, "andi", "andhi", "andbi"}, [](Lane x) { return x.a & x.b; });
        lanes({"or", nullptr, nullptr, "ori", "orhi", "orbi"}, [](Lane x) { return x.a | x.b; });
        lanes({"xor", nullptr, nullptr, "xori", "xorhi", "xorbi"}, [](Lane x) { return x.a ^ x.b; });
        lanes({"andc"}, [](Lane x) { return x.a & ~x.b; });
        lanes({"orc"}, [](Lane x) { return x.a | ~x.b; });
        lanes({"nand"}, [](Lane x) { return ~(x.a & x.b); });
        lanes({"nor"}, [](Lane x) { return ~(x.a | x.b); });
        lanes({"eqv"}, [](Lane x) { return ~(x.a ^ x.b); });
        lanes({"selb"}, [](Lane x) { return x.a ^ ((x.a ^ x.b) & x.c); });
        lanes({"mfspr"}, [](Lane) { return 0; });
        (*this)["orx"] = [](auto& o) { return u128{o.a[0] | o.a[1] | o.a[2] | o.a[3]} << 96; };
    }

    void add_shifts() {
        lanes({"shl", "shlh", nullptr, "shli", "shlhi"}, [](Lane x) { return x.a << x.b % (2UL * x.bits); });
        lanes({"rotm", "rothm", nullptr, "rotmi", "rothmi"}, [](Lane x) { return x.a >> -x.b % (2UL * x.bits); });
        lanes({"rotma", "rotmah", nullptr, "rotmai", "rotmahi"},
              [](Lane x) { return x.signed_a() >> -x.b % (2UL * x.bits); });
        lanes({"rot", "roth", nullptr, "roti", "rothi"},
              [](Lane x) { return (x.a << x.bits | x.a) << x.b % x.bits >> x.bits; });
        quad_shifts({"shlqbi", "shlqby", "shlqbybi", "shlqbii", "shlqbyi"}, false, 31,
                    [](u128 x, u32 n) { return n < 128 ? x << n : 0; });
        quad_shifts({"rotqmbi", "rotqmby", "rotqmbybi", "rotqmbii", "rotqmbyi"}, true, 31,
                    [](u128 x, u32 n) { return n < 128 ? x >> n : 0; });
        quad_shifts({"rotqbi", "rotqby", "rotqbybi", "rotqbii", "rotqbyi"}, false, 15,
                    [](u128 x, u32 n) { return n ? x << n | x >> (128 - n) : x; });
    }

    void add_permutes() {
        (*this)["shufb"] = [](const Operands& o) {
            return build(8, [&](unsigned n) -> u64 {
                const u64 selector = element(o.c, 8, n);
                if (selector >= 0x80)
                    return selector >= 0xe0 ? 0x80 : selector >= 0xc0 ? 0xff : 0;
                return element(selector & 16 ? o.b : o.a, 8, selector % 16);
            });
        };
        const auto mask = [](unsigned bits, u32 from) {
            return build(bits, [=](unsigned n) { return -u64{from >> (128 / bits - 1 - n) & 1}; });
        };
        (*this)["fsmbi"] = [=](auto& o) { return mask(8, o.immediate); };
        for (const auto& [form, gather, size] :
             {std::tuple("fsm", "gb", 32U), {"fsmh", "gbh", 16}, {"fsmb", "gbb", 8}}) {
            (*this)[form] = [=, bits = size](auto& o) { return mask(bits, o.a[0]); };
            (*this)[gather] = [bits = size](auto& o) {
                u128 gathered = 0;
                for (unsigned n = 0; n < 128 / bits; ++n)
                    gathered = gathered * 2 + element(o.a, bits, n) % 2;
                return gathered << 96;
            };
        }
        const auto insertion = [](unsigned bits, u32 address) {
            const u64 scalar = bits == 64 ? 0x0001020304050607 : 0x00010203;
            const Quadword rest{0x10111213, 0x14151617, 0x18191a1b, 0x1c1d1e1f};
            return build(bits,
                         [&](unsigned n) { return n == address % 16 * 8 / bits ? scalar : element(rest, bits, n); });
        };
        for (const auto& [d, x, size] :
             {std::tuple("cbd", "cbx", 8U), {"chd", "chx", 16}, {"cwd", "cwx", 32}, {"cdd", "cdx", 64}}) {
            (*this)[d] = [=, bits = size](auto& o) { return insertion(bits, o.a[0] + o.immediate); };
            (*this)[x] = [=, bits = size](auto& o) { return insertion(bits, o.a[0] + o.b[0]); };
        }
    }

    void add_singles() {
        constexpr u32 one = 0x3f800000, sign = 0x80000000;
        lanes({"fa"}, [](Lane x) { return fused(x.a, one, x.b); });
        lanes({"fs"}, [](Lane x) { return fused(x.a, one, x.b ^ sign); });
        lanes({"fm"}, [](Lane x) { return fused(x.a, x.b, 0); });
        lanes({"fma"}, [](Lane x) { return fused(x.a, x.b, x.c); });
        lanes({"fms"}, [](Lane x) { return fused(x.a, x.b, x.c ^ sign); });
        lanes({"fnms"}, [](Lane x) { return fused(x.a ^ sign, x.b, x.c); });
        lanes({"fceq"}, [](Lane x) { return -(value(x.a) == value(x.b)); });
        lanes({"fcgt"}, [](Lane x) { return -(value(x.a) > value(x.b)); });
        lanes({"fcmeq"}, [](Lane x) { return -(std::abs(value(x.a)) == std::abs(value(x.b))); });
        lanes({"fcmgt"}, [](Lane x) { return -(std::abs(value(x.a)) > std::abs(value(x.b))); });
        const auto scaled = [](const Lane& x) { return std::ldexp(value(x.a), static_cast<int>(x.signed_b())); };
        lanes({nullptr, nullptr, nullptr, "cflts"},
              [=](Lane x) { return static_cast<i64>(std::clamp(scaled(x), -0x1p31, 0x1p31 - 1)); });
        lanes({nullptr, nullptr, nullptr, "cfltu"},
              [=](Lane x) { return static_cast<i64>(std::clamp(scaled(x), 0.0, 0x1p32 - 1)); });
        lanes({nullptr, nullptr, nullptr, "cuflt"},
              [](Lane x) { return truncate_single({false, static_cast<int>(-x.signed_b()), x.a}); });
        lanes({nullptr, nullptr, nullptr, "csflt"}, [](Lane x) {
            return truncate_single(
                {x.signed_a() < 0, static_cast<int>(-x.signed_b()), static_cast<u128>(std::abs(x.signed_a()))});
        });
    }
};

} // namespace

std::optional<Quadword> reference(std::string_view mnemonic, const Operands& operands) {
    static const Table table;
    const auto found = table.find(mnemonic);
    if (found == table.end())
        return std::nullopt;
    const u128 result = found->second(operands);
    return Quadword{u32(result >> 96), u32(result >> 64), u32(result >> 32), u32(result)};
}

} // namespace cellar::test
