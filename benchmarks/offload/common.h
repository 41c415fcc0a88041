// The sizes and the clock that Cellar's benchmarks share with their rivals. Each figure is a line: a name and a number.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

namespace bench {

constexpr int tries = 5;
constexpr int ring_size = 1000, ring_hops = 2'000'000, tokens = 1000;
constexpr int reduction_size = 10'000, reduction_rounds = 100;
constexpr int creation_size = 1'000'000;

/// The best of several tries.
class Best {
public:
    void start() { began_ = std::chrono::steady_clock::now(); }
    void stop() {
        seconds_ = std::min(seconds_, std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count());
    }
    /// Prints the nanoseconds for each of `count`.
    void print(const char* name, double count) const { std::printf("%s %.2f\n", name, seconds_ * 1e9 / count); }

private:
    std::chrono::steady_clock::time_point began_;
    double seconds_ = 1e9;
};

inline void require(bool right) {
    if (!right) {
        std::fputs("a benchmark got the wrong result\n", stderr);
        std::abort();
    }
}

} // namespace bench
