#include "overloads.h"

#include "support/random.h"

#include <fmt/core.h>

namespace cellar::test {
namespace {

Wide draw(Random& random, const Type& type) {
    if (type.is_float)
        return type.make([&](unsigned) { return Integer{1 + random.below(1000)} * random.among({1, -1}); });
    if (random.one_in(2))
        return to_wide({random.word(), random.word(), random.word(), random.word()});
    const auto top = static_cast<Integer>(std::uint64_t{1} << (type.bits - 1));
    return type.make(
        [&](unsigned) { return random.among<Integer>({0, -1, top, ~top, Integer{random.below(80)} - 40}); });
}

} // namespace

Integer Type::element(Wide vector, unsigned index) const {
    const auto top = static_cast<std::uint64_t>(vector << (index * bits) >> 64);
    if (is_float)
        return static_cast<Integer>(bits == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(top >> 32))
                                               : std::bit_cast<double>(top));
    return is_signed ? static_cast<Integer>(top) >> (64 - bits) : static_cast<Integer>(top >> (64 - bits));
}

Wide Type::make(const std::function<Integer(unsigned)>& element) const {
    Wide vector = 0;
    for (unsigned index = 0; index < count(); ++index) {
        const Integer value = element(index);
        const std::uint64_t pattern = !is_float    ? static_cast<std::uint64_t>(value) & ~0ULL >> (64 - bits)
                                      : bits == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                                                   : std::bit_cast<std::uint64_t>(static_cast<double>(value));
        vector = vector << bits | pattern;
    }
    return vector;
}

Wide Type::splat(Integer value) const {
    return make([&](unsigned) { return value; });
}

Type Type::as_signed() const { return bits == 8 ? char16 : bits == 16 ? short8 : bits == 32 ? int4 : llong2; }
Type Type::as_unsigned() const { return bits == 8 ? uchar16 : bits == 16 ? ushort8 : bits == 32 ? uint4 : ullong2; }

void Overloads::expect(const Type& result, const std::string& expression, Types operands, Model model) {
    operands.resize(3, uint4);
    cases_.push_back({result, expression, std::move(operands), std::move(model)});
}

void Overloads::expect_each(const Type& result, const std::string& expression, Types operands,
                            const ElementModel& model) {
    operands.resize(3, result.as_unsigned());
    expect(result, expression, operands, [=](Wide a, Wide b, Wide c) {
        return result.make([&](unsigned n) {
            return model(operands[0].element(a, n), operands[1].element(b, n), operands[2].element(c, n));
        });
    });
}

void Overloads::expect_with_scalar(const Type& result, const std::string& name, const Type& type,
                                   const ElementModel& model) {
    expect(result, name + "(a, b[1])", {type, type}, [=](Wide a, Wide b, Wide) {
        return result.make([&](unsigned n) { return model(type.element(a, n), type.element(b, 1), 0); });
    });
    for (const Integer constant : {0, 3, -1, -17, 511, 512, -513}) {
        const Integer narrowed = type.element(type.splat(constant), 0);
        expect_each(result, fmt::format("{}(a, {})", name, constant), {type},
                    [=](Integer a, Integer, Integer) { return model(a, narrowed, 0); });
    }
}

std::string Overloads::source() const {
    std::string text = R"(
        #include <spu_intrinsics.h>
        #ifdef __cplusplus
        #define SAME __is_same
        #define LINKAGE extern "C"
        #else
        #define SAME __builtin_types_compatible_p
        #define LINKAGE
        #endif
        #define DEFINE(name, R, A, B, C, ...) LINKAGE R name(A a, B b, C c) { \
            _Static_assert(SAME(__typeof__(__VA_ARGS__), R), "the type"); \
            return __VA_ARGS__; \
        }
    )";
    for (std::size_t n = 0; const Case& one : cases_)
        text += fmt::format("DEFINE(f{}, {}, {}, {}, {}, {})\n", n++, one.result.name, one.operands[0].name,
                            one.operands[1].name, one.operands[2].name, one.expression);
    return text;
}

void Overloads::TearDown() {
    ASSERT_FALSE(cases_.empty());
    for (const std::vector<std::string>& flags : {std::vector<std::string>{"-O2"}, {"-O0", "-xc++"}}) {
        Functions functions(source(), flags);
        Random random(1);
        for (std::size_t n = 0; const Case& one : cases_) {
            const std::string name = fmt::format("f{}", n++);
            for (unsigned trial = 0; trial < cases(40); ++trial) {
                const Wide a = draw(random, one.operands[0]), c = draw(random, one.operands[2]);
                const bool alike = one.operands[0].name == one.operands[1].name && random.one_in(8);
                const Wide b = alike ? a : draw(random, one.operands[1]);
                const Wide found = functions.call(name, {a, b, c}), wanted = one.model(a, b, c);
                if (found != wanted) {
                    ADD_FAILURE() << fmt::format(
                        "{} on {} at {}\n     a {}\n     b {}\n     c {}\n  gave {}\nwanted {}", one.expression,
                        one.operands[0].name, flags[0], hex(a), hex(b), hex(c), hex(found), hex(wanted));
                    break;
                }
            }
        }
    }
}

} // namespace cellar::test
