// The compiler's helper functions against the host's own arithmetic.
#include "functions.h"
#include "support/random.h"

#include <fmt/format.h>

#include <cmath>
#include <complex>

namespace cellar::test {
namespace {

using std::int32_t, std::uint32_t, std::int64_t, std::uint64_t;
using SignedWide = __int128;

template <class T>
constexpr bool is_signed = T(-1) < T(0);

/// Integers of every length, often with long runs of ones or zeros. Singles are normal numbers or zero.
template <class T>
T draw(Random& random) {
    if constexpr (std::is_same_v<T, double>) {
        return random.one_in(3) ? static_cast<double>(draw<SignedWide>(random)) / random.among({1, 2, 3})
                                : std::bit_cast<double>(random.any_double(random.one_in(2)));
    } else if constexpr (std::is_same_v<T, float>) {
        return static_cast<float>(draw<SignedWide>(random)) / random.among({1.0F, 2.0F, 3.0F});
    } else {
        const auto word = [&] {
            return random.among({0U, ~0U, 1U << 31, random.word(), random.word(), random.word()});
        };
        const auto x = static_cast<T>(to_wide({word(), word(), word(), word()}));
        return static_cast<T>(x >> (random.one_in(4) ? 0 : random.below(8 * sizeof(T))));
    }
}

template <class T>
bool same(T a, T b) {
    if constexpr (std::is_floating_point_v<T>)
        return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
    return a == b;
}

/// Compares a function with a model, which returns nothing for operands that C leaves undefined.
template <class Result, class... Arguments>
void check(const std::string& name, auto model, unsigned trials = 3000) {
    Functions functions("", {}, {name});
    Random random(1);
    unsigned tried = 0;
    for (unsigned trial = 0; trial < cases(trials); ++trial) {
        const std::tuple<Arguments...> arguments{draw<Arguments>(random)...};
        const std::optional<Result> wanted = std::apply(model, arguments);
        if (!wanted)
            continue;
        const auto found =
            std::apply([&](auto... each) { return functions.call_as<Result>(name, each...); }, arguments);
        const auto list = [](auto... each) { return (fmt::format(" {}", each) + ...); };
        ASSERT_TRUE(same(found, *wanted))
            << fmt::format("{} of{} gave {}, not {}", name, std::apply(list, arguments), found, *wanted);
        ++tried;
    }
    EXPECT_GT(tried, trials / 50) << name;
}

template <class T>
std::optional<T> only_if(bool defined, auto compute) {
    return defined ? std::optional<T>(compute()) : std::nullopt;
}

template <class T>
void check_division(const std::string& mode, unsigned trials) {
    constexpr auto least = static_cast<T>(Wide{1} << (8 * sizeof(T) - 1));
    const auto defined = [](T a, T b) { return b != 0 && !(is_signed<T> && a == least && b == T(-1)); };
    const std::string prefix = is_signed<T> ? "__" : "__u";
    check<T, T, T>(
        prefix + "div" + mode + "3", [&](T a, T b) { return only_if<T>(defined(a, b), [&] { return a / b; }); },
        trials);
    check<T, T, T>(
        prefix + "mod" + mode + "3", [&](T a, T b) { return only_if<T>(defined(a, b), [&] { return a % b; }); },
        trials);
}

TEST(Libgcc, DividesIntegers) {
    check_division<int32_t>("si", 3000);
    check_division<uint32_t>("si", 3000);
    check_division<int64_t>("di", 20'000);
    check_division<uint64_t>("di", 50'000);
    check_division<SignedWide>("ti", 2000);
    check_division<Wide>("ti", 2000);
}

TEST(Libgcc, HaltsOnDivisionByZero) {
    Functions functions("", {}, {"__udivdi3", "__udivti3"});
    EXPECT_THROW(functions.call("__udivdi3", {~Wide{0}, 0}), std::runtime_error);
    EXPECT_THROW(functions.call("__udivti3", {~Wide{0}, 0}), std::runtime_error);
}

template <class Signed, class Unsigned>
void check_shifts(const std::string& mode) {
    const auto fits = [](uint32_t count) { return count < 8 * sizeof(Signed); };
    check<Unsigned, Unsigned, uint32_t>("__ashl" + mode + "3", [&](Unsigned a, uint32_t n) {
        return only_if<Unsigned>(fits(n), [&] { return a << n; });
    });
    const auto right = [&]<class T>(T a, uint32_t n) { return only_if<T>(fits(n), [&] { return a >> n; }); };
    check<Unsigned, Unsigned, uint32_t>("__lshr" + mode + "3", right);
    check<Signed, Signed, uint32_t>("__ashr" + mode + "3", right);
    check<Unsigned, Unsigned, Unsigned>("__mul" + mode + "3", std::multiplies());
}

TEST(Libgcc, MultipliesAndShifts) {
    check_shifts<int64_t, uint64_t>("di");
    check_shifts<SignedWide, Wide>("ti");
}

TEST(Libgcc, DividesDoublesExactly) { check<double, double, double>("__divdf3", std::divides(), 200'000); }

// Random operands seldom come within a millionth of a last place of a tie. These are built to.
TEST(Libgcc, DividesDoublesNearTies) {
    Functions functions("", {}, {"__divdf3"});
    Random random(1);
    for (unsigned trial = 0; trial < cases(5000); ++trial) {
        // With divisor * tie = 2^54 * dividend + miss, the quotient is next to tie / 2^54.
        const uint64_t divisor = (uint64_t{random.word()} << 32 | random.word()) >> 11 | 1ULL << 52 | 1;
        uint64_t inverse = divisor;
        for (int step = 0; step < 5; ++step)
            inverse *= 2 - divisor * inverse;
        const uint64_t tie = inverse * random.among({1, -1, 3, -3, 1001}) & ((1ULL << 54) - 1);
        const auto a = static_cast<double>((Wide{divisor} * tie + (1ULL << 53)) >> 54),
                   b = static_cast<double>(divisor);
        ASSERT_EQ(functions.call_as<double>("__divdf3", a, b), a / b) << fmt::format("{:a} / {:a}", a, b);
    }
}

template <class T>
void check_conversions(const std::string& mode) {
    const std::string to_real = (is_signed<T> ? "__float" : "__floatun") + mode;
    const std::string to_integer = is_signed<T> ? "__fix" : "__fixuns";
    const auto truncate = [](double x) {
        const double limit = std::ldexp(1, 8 * sizeof(T) - is_signed<T>);
        return only_if<T>(x < limit && std::trunc(x) >= (is_signed<T> ? -limit : 0), [&] { return static_cast<T>(x); });
    };
    check<double, T>(to_real + "df", [](T x) { return static_cast<double>(x); });
    check<T, double>(to_integer + "df" + mode, truncate);
    if constexpr (sizeof(T) > 4) {
        check<T, float>(to_integer + "sf" + mode, truncate);
        check<float, T>(to_real + "sf", [](T x) {
            Wide size = x < 0 ? -Wide(x) : Wide(x);
            int dropped = 0;
            for (; size >> 24; size >>= 1)
                ++dropped;
            return std::ldexp(static_cast<float>(size), dropped) * (x < 0 ? -1.0F : 1.0F);
        });
    }
}

TEST(Libgcc, ConvertsBetweenIntegersAndFloats) {
    check_conversions<int32_t>("si");
    check_conversions<uint32_t>("si");
    check_conversions<int64_t>("di");
    check_conversions<uint64_t>("di");
    check_conversions<SignedWide>("ti");
    check_conversions<Wide>("ti");
    check<double, uint32_t>("__float_unssidf", [](uint32_t x) { return static_cast<double>(x); });
    check<double, uint64_t>("__float_unsdidf", [](uint64_t x) { return static_cast<double>(x); });
}

TEST(Libgcc, SaturatesWhatDoesNotFit) {
    Functions functions("", {}, {"__fixdfsi", "__fixdfti"});
    EXPECT_EQ(functions.call_as<int32_t>("__fixdfsi", 3e9), INT32_MAX);
    EXPECT_EQ(functions.call_as<int32_t>("__fixdfsi", -3e9), INT32_MIN);
    EXPECT_EQ(functions.call_as<uint32_t>("__fixunsdfsi", 5e9), UINT32_MAX);
    EXPECT_EQ(functions.call_as<int64_t>("__fixsfdi", -1e30F), INT64_MIN);
    EXPECT_EQ(hex(functions.call_as<Wide>("__fixdfti", 1e300)), hex(~Wide{0} >> 1));
}

TEST(Libgcc, CountsBitsAndCompares) {
    const auto first_set = [](uint64_t x) { return x ? std::countr_zero(x) + 1 : 0; };
    const auto order = [](auto a, auto b) { return a < b ? 0 : a == b ? 1 : 2; };
    const auto both_widths = [&]<class T>(const std::string& mode, T) {
        check<int, T>("__clz" + mode + "2", [](T x) { return only_if<int>(x, [&] { return std::countl_zero(x); }); });
        check<int, T>("__ctz" + mode + "2", [](T x) { return only_if<int>(x, [&] { return std::countr_zero(x); }); });
        check<int, T>("__clrsb" + mode + "2", [](T x) { return std::countl_zero(x) + std::countl_one(x) - 1; });
        check<int, T>("__ffs" + mode + "2", first_set);
        check<int, T>("__popcount" + mode + "2", [](T x) { return std::popcount(x); });
        check<int, T>("__parity" + mode + "2", [](T x) { return std::popcount(x) % 2; });
        check<T, T>("__bswap" + mode + "2", [](T x) { return T(__builtin_bswap64(x) >> (64 - 8 * sizeof x)); });
    };
    both_widths("si", uint32_t{});
    both_widths("di", uint64_t{});
    check<int, int64_t, int64_t>("__cmpdi2", order);
    check<int, uint64_t, uint64_t>("__ucmpdi2", order);
    check<int, double, double>("__unorddf2", [](double a, double b) { return int{std::isunordered(a, b)}; });
}

TEST(Libgcc, RaisesToWholePowers) {
    Functions functions("", {}, {"__powidf2"});
    for (int exponent = -12; exponent <= 12; ++exponent) {
        EXPECT_DOUBLE_EQ(functions.call_as<double>("__powidf2", -1.5, exponent), std::pow(-1.5, exponent));
        EXPECT_FLOAT_EQ(functions.call_as<float>("__powisf2", 3.0F, exponent), std::pow(3.0F, exponent));
    }
    EXPECT_EQ(functions.call_as<double>("__powidf2", -1.0, INT32_MIN), 1);
}

template <class Real>
void check_complex(const std::string& mode, std::initializer_list<Real> parts) {
    using Complex = std::complex<Real>;
    Functions functions(fmt::format(R"(
        typedef _Complex {0} Complex;
        Complex __mul{1}3({0}, {0}, {0}, {0}), __div{1}3({0}, {0}, {0}, {0});
        {0} part(int divide, int imaginary, {0} a, {0} b, {0} c, {0} d) {{
            const Complex z = divide ? __div{1}3(a, b, c, d) : __mul{1}3(a, b, c, d);
            return imaginary ? __imag__ z : __real__ z;
        }})",
                                    sizeof(Real) == 4 ? "float" : "double", mode),
                        {"-O2"});
    Random random(1);
    for (unsigned trial = 0; trial < cases(5000); ++trial) {
        const Complex x{random.among(parts), random.among(parts)}, y{random.among(parts), random.among(parts)};
        const int divide = trial % 2;
        const auto part = [&](int n) {
            return functions.call_as<Real>("part", divide, n, x.real(), x.imag(), y.real(), y.imag());
        };
        const Complex found{part(0), part(1)}, wanted = divide ? x / y : x * y;
        // A complex number is infinite if either part is, and then so is its size.
        const Real size = std::abs(wanted);
        ASSERT_TRUE(std::isfinite(size) ? std::abs(found - wanted) <= size * 8 * std::numeric_limits<Real>::epsilon()
                                        : same(std::abs(found), size))
            << x << "*/"[divide] << y << " gave " << found << ", not " << wanted;
    }
}

TEST(Libgcc, MultipliesAndDividesComplexNumbers) {
    check_complex<float>("sc", {1, -2.5F, 0.1F, 3e8F, -7e-9F});
    check_complex<double>("dc", {0, 1, -2.5, 0.1, 3e60, INFINITY, -INFINITY, NAN});
}

} // namespace
} // namespace cellar::test
