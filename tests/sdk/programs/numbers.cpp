#include "check.h"

#include <charconv>
#include <complex>
#include <random>
#include <ranges>
#include <string_view>
#include <valarray>

int main() {
    // The standard gives the 10,000th number of each engine.
    std::mt19937_64 engine;
    engine.discard(HIDDEN(9999));
    CHECK(engine() == 9981545732273789042ULL);

    std::valarray<size_t> squares(4);
    for (const int n : std::views::iota(0, HIDDEN(4)) | std::views::reverse)
        squares[n] = n * n;
    CHECK(squares.sum() == 14);

    char text[20];
    CHECK(std::string_view(text, std::to_chars(text, text + 20, HIDDEN(1LL << 40)).ptr) == "1099511627776");
    CHECK(std::abs(std::exp(std::complex(0.0, HIDDEN(M_PI))) + 1.0) < 1e-14);
    puts("passed");
}
