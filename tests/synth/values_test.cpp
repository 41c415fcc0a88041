// Each operator on each type, against the host's own arithmetic; and the loops.
#include "support/random.h"

#include <cellar/synth.h>

#include <gmock/gmock.h>

#include <cmath>
#include <cstring>
#include <numeric>

namespace cellar::synth {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using enum Operator;

template <class T>
T mask(bool holds) {
    T value;
    std::memset(&value, holds ? 0xff : 0, sizeof value);
    return value;
}

template <class T>
std::optional<T> on_host(Operator op, T a, T b, T c) {
    if (op >= equal && op <= greater_equal)
        return mask<T>(std::array{a == b, a != b, (a < b), a <= b, (a > b), a >= b}[int(op) - int(equal)]);
    using Wide = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;
    const Wide x = a, y = b, z = c;
    // clang-format off
    switch (op) {
    case add: return x + y;
    case subtract: return x - y;
    case multiply: return x * y;
    case divide: return a / b;
    case negate: return -x;
    case absolute: return a < 0 ? -x : x;
    case multiply_add: return x * y + z;
    case multiply_subtract: return x * y - z;
    default: break;
    }
    if constexpr (std::is_integral_v<T>) {
        switch (op) {
        case and_: return a & b;
        case or_: return a | b;
        case xor_: return a ^ b;
        case shift_left: return x << y;
        case shift_right: return a >> b;
        case invert: return ~a;
        case Operator::select: return (a & b) | (~a & c);
        default: break;
        }
    } else if (op == root) {
        return std::sqrt(a);
    }
    // clang-format on
    return std::nullopt;
}

/// Floats are such that every result is exact, and so the same however it is rounded.
template <class T>
std::array<T, 3> operands_for(test::Random& random, Operator op) {
    const auto any = [&]() -> T {
        if constexpr (std::is_integral_v<T>)
            return random.among(
                {random.word(), random.word(), random.below(9), -random.below(600), 1U << random.below(32)});
        else
            return T(1 + random.below(900)) / 4 * (random.one_in(2) ? 1 : -1);
    };
    std::array<T, 3> values{any(), any(), any()};
    auto& [a, b, c] = values;
    b = op == shift_left || op == shift_right ? random.below(8 * sizeof(T)) : random.one_in(4) ? a : b;
    b = op == divide && (b == 0 || b == T(-1)) ? 7 : b;
    a = std::is_integral_v<T> ? a : op == divide ? a * b : op == root ? a * a : a;
    return values;
}

template <class T>
Number number(T value) {
    return std::is_integral_v<T> ? Number(static_cast<std::int64_t>(value)) : Number(static_cast<double>(value));
}

/// Returns the operators that the target refuses.
template <class T>
std::vector<Operator> check_operators(const Target& target, Type type, bool vector) {
    const Processor cell;
    test::Random random(static_cast<unsigned>(type));
    std::vector<Operator> refused;
    for (Operator op = add; op <= Operator::select; op = Operator(int(op) + 1)) {
        for (unsigned round = 0; round < test::cases(24) && on_host<T>(op, 1, 1, 1); ++round) {
            const auto [a, b, c] = operands_for<T>(random, op);
            Stream code(target);
            std::vector<Value> operands;
            // One operand may be a literal, and the result may replace one.
            const std::size_t count = op >= multiply_add ? 3 : op >= negate ? 1 : 2;
            for (const T value : std::array{a, b, c}) {
                const Value literal(std::vector{number(value)});
                if (operands.size() < count)
                    operands.push_back(count == 2 && round % 3 == operands.size() &&
                                               (round % 3 || (op != shift_left && op != shift_right))
                                           ? literal
                                       : vector ? Variable::vector(code, type, literal)
                                                : Variable(code, type, literal));
            }
            try {
                const Value value(op, operands);
                const bool is_mask = op >= equal && op <= greater_equal;
                const Bank& bank = bank_for(target, is_mask ? Type::bits : type, vector);
                const Value& reused = operands[round % count];
                const bool reuses = reused.held_in() && reused.held_in()->bank == &bank;
                const Register result = reuses ? *reused.held_in() : code.acquire(&bank);
                assign(code, result, value);
                const T wanted = *on_host(op, a, b, c);
                Quadword bits = is_mask ? pack(Type::i32, std::array{number(wanted == 0 ? 0 : -1)})
                                        : pack(&bank == &ppu::f ? Type::f64 : type, std::array{number(wanted)});
                if (&bank == &ppu::r || &bank == &ppu::f)
                    bits = {bits[0], &bank == &ppu::f ? bits[1] : 0};
                Quadword got = cell.run(code).get(result);
                got[1] *= &bank != &ppu::r;
                EXPECT_EQ(got, bits) << "operator " << int(op) << " of " << +a << ", " << +b << ", " << +c << "\n"
                                     << code.listing();
            } catch (const Error& error) {
                EXPECT_THAT(error.what(), HasSubstr("has no"));
                refused.push_back(op);
                break;
            }
        }
    }
    return refused;
}

TEST(Operators, AgreeWithTheHostOnTheSpu) {
    const Target& target = spu::target();
    EXPECT_THAT(check_operators<std::uint32_t>(target, Type::u32, true), ElementsAre());
    EXPECT_THAT(check_operators<std::int32_t>(target, Type::i32, true), ElementsAre());
    EXPECT_THAT(check_operators<std::uint16_t>(target, Type::u16, true), ElementsAre(divide));
    EXPECT_THAT(check_operators<std::int16_t>(target, Type::i16, true), ElementsAre(divide));
    const auto for_bytes = ElementsAre(multiply, divide, shift_left, shift_right, multiply_add, multiply_subtract);
    EXPECT_THAT(check_operators<std::uint8_t>(target, Type::u8, true), for_bytes);
    EXPECT_THAT(check_operators<std::int8_t>(target, Type::i8, true), for_bytes);
    EXPECT_THAT(check_operators<float>(target, Type::f32, true), ElementsAre());
    EXPECT_THAT(check_operators<double>(target, Type::f64, true), ElementsAre(divide, root));
}

TEST(Operators, AgreeWithTheHostOnThePpu) {
    const Target& target = ppu::target();
    EXPECT_THAT(check_operators<std::uint32_t>(target, Type::u32, false), ElementsAre());
    EXPECT_THAT(check_operators<std::int32_t>(target, Type::i32, false), ElementsAre());
    EXPECT_THAT(check_operators<float>(target, Type::f32, false), ElementsAre());
    EXPECT_THAT(check_operators<double>(target, Type::f64, false), ElementsAre());
    EXPECT_THAT(check_operators<std::uint32_t>(target, Type::u32, true), ElementsAre(divide));
    EXPECT_THAT(check_operators<std::int32_t>(target, Type::i32, true), ElementsAre(divide));
    EXPECT_THAT(check_operators<std::uint16_t>(target, Type::u16, true), ElementsAre(divide));
    EXPECT_THAT(check_operators<std::int16_t>(target, Type::i16, true), ElementsAre(divide));
    const auto for_bytes = ElementsAre(multiply, divide, multiply_add, multiply_subtract);
    EXPECT_THAT(check_operators<std::uint8_t>(target, Type::u8, true), for_bytes);
    EXPECT_THAT(check_operators<std::int8_t>(target, Type::i8, true), for_bytes);
    EXPECT_THAT(check_operators<float>(target, Type::f32, true), ElementsAre());
}

TEST(Operators, DivideAndTakeRootsOfVectorsWithinTwoUnits) {
    const Processor cell;
    test::Random random(2);
    for (unsigned round = 0; round < test::cases(400); ++round) {
        const float a = std::abs(std::bit_cast<float>(random.tame_single())),
                    b = std::bit_cast<float>(random.tame_single());
        Stream code(round % 2 ? spu::target() : ppu::target());
        Variable x = Variable::vector(code, Type::f32, a), y = Variable::vector(code, Type::f32, b);
        y = x / y;
        x = sqrt(x);
        const synth::Run run = cell.run(code);
        EXPECT_NEAR(run.get(y.reg())[0], std::bit_cast<std::uint32_t>(a / b), 2) << a << " / " << b;
        EXPECT_NEAR(run.get(x.reg())[0], std::bit_cast<std::uint32_t>(std::sqrt(a)), 2) << a;
    }
}

TEST(Operators, RefuseMixedTypesAndLeaveTheStreamAlone) {
    const auto says = [](const char* text) { return ThrowsMessage<Error>(HasSubstr(text)); };
    Stream code(ppu::target());
    Variable a(code, Type::i32), b(code, Type::u32), x(code, Type::f32), y(code, Type::f64);
    const unsigned free = code.available();
    EXPECT_THAT([&] { a + b; }, says("cannot apply + to i32 and u32"));
    EXPECT_THAT([&] { x* y; }, says("f32 and f64"));
    EXPECT_THAT([&] { a = x; }, says("cannot assign a float value"));
    EXPECT_THAT([&] { a + 0.5; }, says("0.5 is not a value of type i32"));
    EXPECT_THAT([&] { a = std::int64_t{1} << 32; }, says("does not fit in 32 bits"));
    EXPECT_THAT([&] { a << 32; }, says("give 0 to 31"));
    EXPECT_THAT([&] { a = (a * a + 70000) ^ sqrt(a); }, says("has no sqrt"));
    EXPECT_EQ(code.size(), 0);
    EXPECT_EQ(code.available(), free);
}

class Loops : public testing::TestWithParam<const Target*> {
protected:
    const Processor cell;
    Stream code{*GetParam()};
    Variable result{code, code.result(), Type::i32};
};

TEST_P(Loops, VisitWhatARangeDoesOnceAmongAllRanks) {
    test::Random random(3);
    for (unsigned round = 0; round < test::cases(150); ++round) {
        const int start = int(random.below(60)) - 20, stop = int(random.below(60)) - 20,
                  step = random.among({1, 1, 3, 4, -1, -7});
        std::uint32_t wanted = 0, got = 0;
        for (int n = start; step > 0 ? n < stop : n > stop; n += step)
            wanted += n * n * n + 1000003;
        code.reset();
        result = 0;
        const auto bound = [&](int number) {
            return random.one_in(2) ? Value(number) : Variable(code, Type::i32, number);
        };
        Loop loop(code, bound(start), bound(stop), step);
        loop.parallel = random.one_in(2);
        loop.use_count_register = random.one_in(2);
        const unsigned free = code.available();
        for (const Variable& n : loop)
            result += n * n * n + 1000003;
        EXPECT_EQ(code.available(), free);
        const std::vector<synth::Run> runs = cell.start_many(code, loop.parallel ? 1 + random.below(5) : 1);
        synth::Run::join(runs);
        for (const synth::Run& run : runs)
            got += run.integer();
        ASSERT_EQ(got, wanted) << start << " " << stop << " " << step << "\n" << code.listing();
    }
}

TEST_P(Loops, ContinueAndBreak) {
    result = 0;
    Loop loop = count(code, 100);
    for (const Variable& n : loop) {
        branch_if(code, n & 1, loop.next());
        branch_if(code, n >= 10, loop.done());
        result += n;
    }
    EXPECT_EQ(cell.run(code).integer(), 0 + 2 + 4 + 6 + 8);
}

TEST_P(Loops, MustBeClosed) {
    count(code, 3).open();
    EXPECT_THAT([&] { cell.run(code); }, ThrowsMessage<Error>(HasSubstr("still open")));
}

INSTANTIATE_TEST_SUITE_P(Targets, Loops, testing::Values(&spu::target(), &ppu::target()),
                         [](const auto& target) { return std::string(target.param->name); });

TEST(Elements, AreStoredOnlyIfAssigned) {
    const Processor cell;
    const std::vector<std::int8_t> small{-1, 2, -3};
    std::vector<std::int32_t> large{10, 20, 30, 40};
    Stream code(ppu::target());
    Elements from(code, code.use(cell.lend(std::span(small))), small.size(), Type::i8);
    Elements to(code, code.use(cell.lend(std::span(large))), large.size(), Type::i32);
    for (std::vector<Variable>& each : Zip({&from, &to}))
        each[1] += each[0];
    cell.run(code);
    EXPECT_THAT(large, ElementsAre(9, 22, 27, 40));
}

TEST(Blocks, StreamEveryVectorExactlyOnce) {
    const Processor cell;
    test::Random random(4);
    for (unsigned round = 0; round < test::cases(80); ++round) {
        const std::size_t used = 4 * random.below(300);
        std::vector<std::uint32_t> from(used + 64), to(used + 64, 7), wanted = to;
        std::iota(from.begin(), from.end(), 0);
        for (std::size_t n = 0; n < used; ++n)
            wanted[n] += 3 * from[n];
        Stream code(spu::target(), {.allocate = random.one_in(2), .schedule = random.one_in(2)});
        const Value bytes = random.one_in(2) ? Value(4 * used) : Value(code.parameter(2));
        const unsigned block = 16 * (1 + random.below(40));
        spu::Blocks in(code, code.parameter(0), bytes, block), out(code, code.parameter(1), bytes, block);
        in.buffers = 1 + random.below(2), out.buffers = 1 + random.below(2);
        out.stores = out.parallel = true;
        for (const std::vector<Variable>& blocks : Zip({&in, &out})) {
            Elements xs(code, blocks[0], in.size() >> 2, Type::u32), ys(code, blocks[1], out.size() >> 2, Type::u32);
            for (std::vector<Variable>& each : Zip({&xs, &ys}))
                each[1] += each[0] * 3;
        }
        const Job job(code, {cell.lend(std::span(from)), cell.lend(std::span(to)), std::int64_t(4 * used)});
        // Only in the cycle model does a transfer take time, so that a missing wait shows.
        round % 2 ? synth::Run::join(cell.start_many(job, 1 + random.below(5))) : void(cell.time(job));
        ASSERT_EQ(to, wanted) << code.listing();
    }
}

} // namespace
} // namespace cellar::synth
