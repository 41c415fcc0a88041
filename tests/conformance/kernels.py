"""Writes C programs of the kinds that csmith does not: vector code, loops over arrays that overlap, and floats.

Each prints one checksum a function. Nothing in them is undefined, or depends on the byte order.
"""

import random

BITS = [8, 16, 32, 64]
TYPES = [f"{sign}{bits}" for sign in "su" for bits in BITS]
INTEGERS = [0, 1, 2, 3, 7, 8, 15, 16, 24, 31, 32, 100, 255, 256, 511, 512, 32767, 32768, 65535, 65536, 0x7FFFFFFF]
INTEGERS += [0x80000000, 0xFFFFFFFF, 0x100000000, 0xFF00FF00, 0x9E3779B97F4A7C15, 1 << 63]
FLOATS = ["0.0", "1.0", "2.0", "0.1", "3.0", "1e-30", "1e30", "3e38", "16777217.0", "0.333333333", "1e-40"]

PRELUDE = """
#include <stdio.h>
#include <string.h>
#define TYPES(n, c) typedef signed c s##n; typedef unsigned c u##n; \\
    typedef s##n vs##n __attribute__((vector_size(16))); typedef u##n vu##n __attribute__((vector_size(16))); \\
    static s##n as##n[256]; static u##n au##n[256];
TYPES(8, char) TYPES(16, short) TYPES(32, int) TYPES(64, long long)
#define KERNEL static __attribute__((noinline))
#define UNALIGNED(T) struct __attribute__((packed, may_alias)) { T value; }
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define BIG(n, x) (x)
#else
#define BIG(n, x) __builtin_bswap##n(x)
#endif
static u32 seed = 1, sum;
KERNEL u32 word(void) { seed ^= seed << 13; seed ^= seed >> 17; return seed ^= seed << 5; }
KERNEL u64 any(void) {
    u32 kind = word();
    u64 x = (u64)word() << 32;
    x = (kind & 3 ? x | word() : ~0ULL) >> (kind >> 8 & 63);
    return kind & 4 ? x : kind & 8 ? -x : ~x;
}
KERNEL void mix(u64 x) { sum = (sum ^ (u32)x) * 0x9e3779b1u + (u32)(x >> 32) + (sum >> 13); }
KERNEL void mix_double(double x) { u64 bits; memcpy(&bits, &x, 8); mix(x != x ? 1 : bits); }
KERNEL void mix_float(float x) { u32 bits; memcpy(&bits, &x, 4); mix(bits); }
#define EACH(F) for (int i = 0; i < 256; i++) { F(as8) F(au8) F(as16) F(au16) F(as32) F(au32) F(as64) F(au64) }
#define FILL(a) a[i] = any();
#define MIX(a) mix(a[i]);
KERNEL void fill(void) { EACH(FILL) }
KERNEL void finish(void) { EACH(MIX) printf("%08x\\n", sum); sum = 0; }
"""


class Writer(random.Random):
    """Each kind of kernel gives a function `NAME` and the statements that try it."""

    def constant(self) -> str:
        return f"{self.choice(['', '', '-'])}{self.choice([*INTEGERS, self.getrandbits(32)])}ULL"

    def scalar(self, leaves: list[str], bits: int, depth: int) -> str:
        """An unsigned expression of 32 or 64 bits."""
        u, s = f"(u{bits})", f"(s{bits})"
        if depth == 0 or self.random() < 0.1:
            return f"{u}{self.choice(leaves) if self.random() < 0.75 else self.constant()}"
        a, b, c = (self.scalar(leaves, bits, self.randrange(depth)) for _ in range(3))
        relation = self.choice(["<", "<=", ">", ">=", "==", "!="])
        count = f"({b} & {bits - 1})"
        forms = [f"{a} {operator} {b}" for operator in "+-*&|^++"]
        forms += [f"{a} << {count}", f"{a} >> {count}", f"{s}{a} >> {count}", f"~{a}", f"-{a}"]
        forms += [f"{a} {relation} {b}", f"{s}{a} {relation} {s}{b} ? {c} : {a}", f"{a} {relation} {b} ? {b} : {c}"]
        forms += [f"({self.choice(TYPES)}){a}", f"{a} {self.choice('/%')} ({b} | 1)"]
        forms += [f"{s}({a} | 1) {self.choice('/%')} {s}({b} | 2)", f"__builtin_rotateleft{bits}({a}, {b})"]
        forms += [f"__builtin_bswap{bits}({a})", f"__builtin_popcountll({a})", f"__builtin_clzll({a} | 1)"]
        forms += [f"(u64){a} * {b} >> 32", f"(s64)(s32){a} * (s32){b} >> 32", f"({a} & {c}) | ({b} & ~{c})"]
        return f"{u}({self.choice(forms)})"

    def vector(self, bits: int, depth: int) -> str:
        u, s, lanes = f"(vu{bits})", f"(vs{bits})", 128 // bits
        if depth == 0:
            scalars = [self.choice(["x", "a[1]", "b[0]", self.constant()]) for _ in range(lanes)]
            return self.choice(
                ["a", "b", "a", "b", f"({u}{{{', '.join(scalars)}}})", f"({u}{{0}} + (u{bits}){scalars[0]})"]
            )
        a, b = (self.vector(bits, self.randrange(depth)) for _ in range(2))
        relation = self.choice(["<", "<=", ">", ">=", "==", "!="])
        order = ", ".join(str(self.randrange(2 * lanes)) for _ in range(lanes))
        index, count = self.choice([f"x % {lanes}", str(self.randrange(lanes))]), f"({b} & {bits - 1})"
        forms = [f"{a} {operator} {b}" for operator in "+-*&|^"]
        forms += [
            f"{a} << {count}",
            f"{a} >> {count}",
            f"{s}{a} >> {s}{count}",
            f"~{a}",
            f"{a} {self.choice('/%')} ({b} | 1)",
        ]
        forms += [f"{a} {relation} {b}", f"{s}{a} {relation} {s}{b}", f"__builtin_elementwise_max({s}{a}, {s}{b})"]
        forms += [f"__builtin_shufflevector({a}, {b}, {order})"] * 3
        forms += [f"({{ vu{bits} t{depth} = {a}; t{depth}[{index}] = {b}[x / 16 % {lanes}]; t{depth}; }})"] * 2
        return f"({u}({self.choice(forms)}))"

    def real(self, kind: str, depth: int) -> str:
        if depth == 0:
            return self.choice(["a", "b", "a", f"({kind})(s32)x", f"({kind})(u32)x", f"({kind}){self.choice(FLOATS)}"])
        a, b, c = (self.real(kind, self.randrange(depth)) for _ in range(3))
        relation = self.choice(["<", "<=", ">", ">=", "==", "!="])
        forms = [f"{a} {operator} {b}" for operator in "+-*/"]
        forms += [f"-{a}", f"{a} {relation} {b} ? {c} : {b}", f"__builtin_elementwise_abs({a})"]
        return f"({self.choice(forms)})"

    def integer_kernel(self) -> tuple[str, str]:
        types = self.choices(TYPES, k=3)
        results = "".join(f"mix({self.scalar(['a', 'b', 'c'], self.choice([32, 64]), 3)});" for _ in range(6))
        return (
            f"KERNEL void NAME({types[0]} a, {types[1]} b, {types[2]} c) {{ {results} }}",
            "for (int n = 0; n < 300; n++) { u64 a = any(), b = any(), c = any(); NAME(a, b, c); }",
        )

    def vector_kernel(self) -> tuple[str, str]:
        bits = self.choice(BITS)
        lanes = f"for (int i = 0; i < {128 // bits}; i++)"
        return (
            f"KERNEL vu{bits} NAME(vu{bits} a, vu{bits} b, u32 x) {{ return {self.vector(bits, 3)}; }}",
            f"for (int n = 0; n < 50; n++) {{ vu{bits} a, b; {lanes} a[i] = any(), b[i] = any();"
            f"a = NAME(a, b, any()); {lanes} mix(a[i]); }}",
        )

    def real_kernel(self, kind: str, digits: str) -> tuple[str, str]:
        """The calls with constants are folded, where the optimiser runs."""
        value = f"({kind})(s32)word() * ({kind})1e-{digits}"
        constants = "".join(
            f"mix_{kind}(NAME({self.choice(FLOATS[:6])}, {self.choice(FLOATS[:6])}, {self.constant()}));"
            for _ in range(4)
        )
        return (
            f"static {kind} NAME({kind} a, {kind} b, u32 x) {{ return {self.real(kind, 3)}; }}",
            f"static {kind} in[41], out[40]; for (int n = 0; n < 41; n++) in[n] = {value};"
            f"for (int n = 0; n < 40; n++) out[n] = NAME(in[n], in[n + 1], au32[n]);"
            f"for (int n = 0; n < 40; n++) mix_{kind}(out[n]); {constants}",
        )

    def loop_kernel(self) -> tuple[str, str]:
        """The pointers start in the first 64 elements, and no index passes 192."""
        kind, bits = self.choice(TYPES), self.choice([32, 32, 32, 64])
        other = self.choice([kind, kind, self.choice(TYPES)])

        def place() -> str:
            array = self.choice(["p", "p", "q", "q", f"a{kind}", f"a{other}"])
            index = self.choice(["i", "i", "i", "i", "i + 1", "i + 4", "i + 16", "2 * i", "70 - i", "3", "x & 63"])
            return f"{array}[{index}]"

        def value(depth: int = 2) -> str:
            return self.scalar([place(), place(), "x", "y", "i"], bits, depth)

        def statement() -> str:
            width = self.choice([16, 32, 64])
            loose = f"((UNALIGNED(u{width})*)(au8 + i * {self.choice([1, 2, 3])} + {self.randrange(16)}))->value"
            forms = [f"{place()} = {value()};"] * 4 + [
                f"x = {value()};",
                f"y += {value()};",
                "{ u64 t = x; x = y; y = t; }",
            ]
            forms += [
                f"if ({value(1)} < {value(1)}) {place()} = {value(1)};",
                f"if ({value(1)} & 1) x = {value()}; else y++;",
            ]
            forms += [f"if (({value(1)} & 31) == 5) {self.choice(['break', 'continue', 'return x - i'])};"]
            forms += [f"{loose} = BIG({width}, {value(1)});", f"y ^= BIG({width}, {loose});"]
            forms += [f"memmove(au8 + i + {self.randrange(32)}, au8 + (x & 63), {self.randrange(1, 40)});"]
            return self.choice(forms)

        body = " ".join(statement() for _ in range(self.choice([1, 1, 2, 3, 5])))
        count = self.choice(["n", "n", "64", "5"])
        return (
            f"KERNEL u64 NAME({kind}* p, {other}* q, int n) {{ u{bits} x = n, y = 1;"
            f"for (int i = 0; i < {count}; i++) {{ {body} }} return x ^ y << 1; }}",
            "for (int n = 0; n < 65; n += 1 + n / 3) { u32 at = word() & (n & 1 ? 0x3f3f : 0x3030);"
            f"mix(NAME(a{kind} + (at & 63), a{other} + (at >> 8), n)); }}",
        )


def write_program(seed: int, singles: bool) -> str:
    """With `singles`, the result is the SPU's own, and no other machine's."""
    writer = Writer(seed)
    if singles:
        kernels = [writer.real_kernel("float", writer.choice(["3", "9", "25"])) for _ in range(12)]
    else:
        kernels = [writer.loop_kernel() for _ in range(12)] + [writer.vector_kernel() for _ in range(8)]
        kernels += [writer.integer_kernel(), writer.integer_kernel(), writer.real_kernel("double", "7")]
    text = PRELUDE
    for n, (function, trial) in enumerate(kernels):
        text += f"{function}\nKERNEL void try_NAME(void) {{ {trial} }}\n".replace("NAME", f"kernel{n}")
    calls = "".join(f"fill(); try_kernel{n}(); finish();\n" for n in range(len(kernels)))
    return f"{text}int main(void) {{\n{calls}return 0;\n}}\n"
