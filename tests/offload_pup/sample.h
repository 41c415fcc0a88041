// A value with one of everything, which each kind of machine must pack to the same bytes.
#pragma once

#include <cellar/offload/pup.h>

#include <array>
#include <chrono>
#include <complex>
#include <deque>
#include <forward_list>
#include <list>
#include <map>
#include <random>
#include <set>
#include <string>
#include <unordered_map>

namespace cellar::test {

enum class Colour : std::int16_t { red = -300, green };

struct Foreign {
    float value = 0;
    bool operator==(const Foreign&) const = default;
};
inline void pup(offload::Pup& p, Foreign& foreign) { p | foreign.value; }

struct Sample {
    char letter = 0;
    bool flag = false;
    Colour colour{};
    long word = 0;
    std::size_t size = 0;
    std::int64_t wide = 0;
    std::uint64_t bits = 0;
    std::string text;
    std::vector<double> reals;
    std::vector<long> words;
    std::vector<std::size_t> sizes;
    std::vector<bool> flags;
    std::array<std::uint16_t, 3> triple{};
    std::int32_t grid[2][2] = {};
    std::list<Foreign> foreign;
    std::forward_list<std::complex<float>> waves;
    std::deque<std::tuple<>> blanks;
    std::multimap<std::string, std::set<int>> index;
    std::unordered_map<int, std::optional<short>> table;
    std::variant<std::monostate, std::string, std::pair<int, float>> choice;
    std::chrono::milliseconds time{};
    std::vector<Sample> children;

    void pup(offload::Pup& p) {
        p(letter, flag, colour, word, size, wide, bits, text, reals, words, sizes, flags, triple, grid, foreign, waves,
          blanks, index, table, choice, time, children);
    }
    bool operator==(const Sample&) const = default;
};

inline Sample sample(std::uint64_t seed, int depth = 2) {
    std::mt19937_64 random(seed);
    const auto any = [&] {
        const std::uint64_t bits = random();
        return static_cast<std::int64_t>(bits) >> random() % 64;
    };
    const auto word = [&] { return static_cast<std::int32_t>(any()); };
    Sample s{.letter = static_cast<char>(word()), .flag = word() < 0, .colour = Colour::red, .word = word()};
    s.size = static_cast<std::uint32_t>(word());
    s.wide = seed % 2 ? INT64_MIN : any();
    s.bits = any();
    for (std::uint64_t n = random() % 6; n > 0; --n) {
        s.text += static_cast<char>(word());
        s.reals.push_back(word() / 8.0);
        s.words.push_back(word());
        s.sizes.push_back(static_cast<std::uint32_t>(word()));
        s.flags.push_back(word() < 0);
        s.triple[n % 3] = word();
        s.grid[n % 2][1] = word();
        s.foreign.push_back({static_cast<float>(word())});
        s.waves.emplace_front(static_cast<float>(n), -0.5F);
        s.blanks.emplace_back();
        s.index.emplace(s.text.substr(0, 1), std::set{word()});
        s.table[1] = n % 2 ? std::optional<short>(word()) : std::nullopt;
        s.choice = std::pair(word(), 2.5F);
        s.time = std::chrono::milliseconds(any());
        if (depth > 0 && n % 2)
            s.children.push_back(sample(random(), depth - 1));
    }
    return s;
}

} // namespace cellar::test
