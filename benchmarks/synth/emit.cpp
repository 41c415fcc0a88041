// Prints how many instructions a second go from calls to finished words, for the SPU and then the PPU.
#include <cellar/synth.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

namespace {

using namespace cellar::synth; // NOLINT(google-build-using-namespace)

constexpr int groups = 10'000, streams = 200;

/// Over new streams of 50,000 instructions, a fifth of which are branches to labels: the median, and the first.
void measure(const Target& target, auto add_group) {
    std::vector<double> rates;
    for (int n = 0; n < streams; ++n) {
        const auto start = std::chrono::steady_clock::now();
        Stream code(target);
        const Register x = code.acquire(), y = code.acquire(), z = code.acquire();
        Label top;
        for (int group = 0; group < groups; ++group) {
            if (group % 100 == 0)
                code << (top = code.label());
            add_group(code, x, y, z, group % 256, top);
        }
        const auto count = static_cast<double>(code.words().size());
        rates.push_back(count / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    const double first = rates[0];
    std::ranges::sort(rates);
    std::printf("%.0f %.0f\n", rates[streams / 2], first);
}

} // namespace

int main() try {
    using Reg = const Register&;
    measure(spu::target(), [](Stream& code, Reg x, Reg y, Reg z, int n, Label top) {
        code << spu::ai(x, x, n) << spu::lqd(y, 16 * n, x) << spu::fma(z, x, y, z) << spu::a(y, y, z)
             << spu::brz(y, top);
    });
    measure(ppu::target(), [](Stream& code, Reg x, Reg y, Reg z, int n, Label top) {
        code << ppu::addi(x, x, n) << ppu::lwz(y, 4 * n, x) << ppu::rlwinm(z, y, n % 32, 0, 31)
             << ppu::add(y, y, z, ppu::Rc) << ppu::beq(top);
    });
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
