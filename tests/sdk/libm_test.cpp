// newlib's libm against the host's. Most of its SPU port is written in intrinsics, and trades last places for speed.
#include "functions.h"
#include "support/random.h"

#include <cmath>

namespace cellar::test {
namespace {

struct Function {
    std::string name;
    double (*model)(double, double);
    /// Where both operands are drawn from.
    double least, most;
    bool exact;
};

#define UNARY(name, ...) {#name, [](double x, double) -> double { return name(x); }, __VA_ARGS__}
#define BINARY(name, ...) {#name, [](double x, double y) -> double { return name(x, y); }, __VA_ARGS__}

const std::vector<Function> functions{
    UNARY(sin, -10, 10),
    UNARY(cos, -10, 10),
    UNARY(tan, -1.4, 1.4),
    UNARY(asin, -1, 1),
    UNARY(acos, -1, 1),
    UNARY(atan, -50, 50),
    BINARY(atan2, -5, 5),
    UNARY(sinh, -8, 8),
    UNARY(cosh, -8, 8),
    UNARY(tanh, -4, 4),
    UNARY(asinh, -50, 50),
    UNARY(acosh, 1, 50),
    UNARY(atanh, -0.9, 0.9),
    UNARY(exp, -20, 20),
    UNARY(exp2, -20, 20),
    UNARY(expm1, -3, 3),
    UNARY(log, 0.01, 1000),
    UNARY(log2, 0.01, 1000),
    UNARY(log10, 0.01, 1000),
    UNARY(log1p, -0.9, 9),
    BINARY(pow, 0.1, 6),
    UNARY(sqrt, 0, 1e6),
    UNARY(cbrt, -1e6, 1e6),
    BINARY(hypot, -100, 100),
    UNARY(erf, -3, 3),
    UNARY(erfc, -3, 3),
    UNARY(tgamma, 0.5, 6),
    UNARY(lgamma, 0.5, 30),
    UNARY(j0, 0.1, 10),
    BINARY(fmod, 1, 20),
    BINARY(fdim, -9, 9),
    UNARY(fabs, -9, 9, true),
    UNARY(floor, -99, 99, true),
    UNARY(ceil, -99, 99, true),
    UNARY(trunc, -99, 99, true),
    UNARY(round, -99, 99, true),
    UNARY(logb, 1e-3, 1e3, true),
    BINARY(fmin, -9, 9, true),
    BINARY(fmax, -9, 9, true),
    BINARY(copysign, -9, 9, true),
};

/// The error is relative, except that results below 1 count as 1.
template <class Real>
void check(const std::string& suffix, double tolerance) {
    std::vector<std::string> names;
    names.reserve(functions.size());
    for (const Function& function : functions)
        names.push_back(function.name + suffix);
    Functions library("", {}, names);
    Random random(1);
    for (const Function& function : functions) {
        const auto draw = [&] {
            return static_cast<Real>(std::lerp(function.least, function.most, random.word() / 0x1p32));
        };
        double worst = 0;
        for (unsigned trial = 0; trial < cases(300); ++trial) {
            const Real x = draw(), y = draw();
            const double wanted = function.model(x, y), found = library.call_as<Real>(function.name + suffix, x, y);
            const double error = std::abs(found - wanted) / std::max(1.0, std::abs(wanted));
            worst = std::isnan(error) ? INFINITY : std::max(worst, error);
        }
        EXPECT_LE(worst, function.exact ? 0 : tolerance) << function.name << suffix;
    }
}

TEST(Libm, DoublesAgreeWithTheHost) { check<double>("", 1e-14); }
TEST(Libm, SinglesAgreeWithTheHost) { check<float>("f", 5e-6); }

} // namespace
} // namespace cellar::test
