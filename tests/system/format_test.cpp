#include "system/guest.h"

#include <cfenv>
#include <cmath>

namespace cellar::test {
namespace {

class Printf : public Guest {
protected:
    std::string print(const char* format, const Arguments& arguments = {}) {
        const int length = call(C99::vsprintf, {buffer, format}, arguments);
        EXPECT_EQ(length, std::ssize(string(buffer)));
        return string(buffer);
    }
};

TEST_F(Printf, IntegersHaveTheSpusSizes) {
    EXPECT_EQ(print("%d %i %u %o %x %X", {-1, 2, -1, 8, 255, 255}), "-1 2 4294967295 10 ff FF");
    EXPECT_EQ(print("%hhd %hhu %hd %hx", {0x180, 0x180, 0x18000, 0x18000}), "-128 128 -32768 8000");
    EXPECT_EQ(print("%ld %lu %zu %td", {-1, -1, -1, -1}), "-1 4294967295 4294967295 -1");
    EXPECT_EQ(print("%lld %llx %jd", {-5000000000LL, 0x123456789abcdef0LL, INT64_MIN}),
              "-5000000000 123456789abcdef0 -9223372036854775808");
}

TEST_F(Printf, FlagsWidthsAndPrecisions) {
    EXPECT_EQ(print("[%5d][%-5d][%05d][%+d][% d][%#x][%.3d][%.0d]", {1, 2, 3, 4, 5, 6, 7, 0}),
              "[    1][2    ][00003][+4][ 5][0x6][007][]");
    EXPECT_EQ(print("[%*d][%*d][%.*f][%.*f][%-05d]", {4, 1, -4, 2, 1, 0.25, -1, 0.25, 3}),
              "[   1][2   ][0.2][0.250000][3    ]");
}

TEST_F(Printf, Floats) {
    EXPECT_EQ(print("%f %.2e %G %a %Lf %lf", {1.5, 1234.5, 1e-10, 1.0, 2.5, 3.5}),
              "1.500000 1.23e+03 1E-10 0x1p+0 2.500000 3.500000");
    EXPECT_EQ(print("%f %F", {-HUGE_VAL, std::nan("")}), "-inf NAN");
    EXPECT_EQ(print("%f", {-1.7976931348623157e308}).size(), 317);
}

TEST_F(Printf, IgnoresAndKeepsTheHostsRoundingMode) {
    std::fesetround(FE_TOWARDZERO);
    const std::string text = print("%.1f", {0.99});
    const int mode = std::fegetround();
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(text, "1.0");
    EXPECT_EQ(mode, FE_TOWARDZERO);
}

TEST_F(Printf, TextAndPointers) {
    EXPECT_EQ(print("%c%3c|%s|%5s|%-5s|%.2s|%s|%%", {'a', 'b', "c", "d", "e", "fgh", 0}),
              "a  b|c|    d|e    |fg|(null)|%");
    EXPECT_EQ(print("%p %p", {0x1230, 0}), "0x1230 (nil)");
    put_words(0x30000, {'h', 'i', 0});
    EXPECT_EQ(print("%ls%lc", {0x30000, '!'}), "hi!");
    EXPECT_EQ(print("%y %m %1$d"), "%y %m %1$d");
}

TEST_F(Printf, StoresCountsInLocalStore) {
    put_words(0x30000, {~0U, ~0U});
    EXPECT_EQ(print("abc%nde%hhn", {0x30000, 0x30004}), "abcde");
    EXPECT_EQ(word(0x30000), 3);
    EXPECT_EQ(word(0x30004), 0x05ffffff);
}

TEST_F(Printf, StepsOverTheCallersFrameHeader) {
    put_words(0x30000, {1, 0, 0, 0, 0xbad, 0, 0, 0, 0xbad, 0, 0, 0, 2});
    call(C99::vprintf, {"%x %x", 0x30000, 0x30010});
    EXPECT_EQ(out.text(), "1 2");
}

TEST_F(Printf, SnprintfCutsShort) {
    EXPECT_EQ(call(C99::vsnprintf, {buffer, 4, "%s%d"}, {"ab", 1234}), 6);
    EXPECT_EQ(string(buffer), "ab1");
    EXPECT_EQ(call(C99::vsnprintf, {0, 0, "%9d"}, {1}), 9);
    EXPECT_EQ(call(C99::vsnprintf, {buffer, -1, "ok"}), 2);
}

TEST_F(Printf, FailsOnBadFormats) {
    EXPECT_EQ(call(C99::vprintf, {"%99999999999999999999d"}, {1}), -1);
    EXPECT_EQ(error(), EOVERFLOW);
    EXPECT_EQ(call(C99::vprintf, {"%*d"}, {INT32_MIN, 1}), -1);
    EXPECT_EQ(call(C99::vprintf, {"%-"}), -1);
    EXPECT_EQ(error(), EINVAL);
    EXPECT_EQ(call(C99::vprintf, {"%lc"}, {0x3b1}), -1);
    EXPECT_EQ(error(), EILSEQ);
}

TEST_F(Printf, FaultsOutsideLocalStore) {
    put_bytes(local_store_size - 3, "end");
    EXPECT_EQ(print("%.3s", {local_store_size - 3}), "end");
    EXPECT_THAT([&] { print("%s", {local_store_size - 3}); }, faults(139, "does not end within local store"));
    EXPECT_THAT([&] { print("%s", {-1}); }, faults(139, "in a call to sprintf"));
    EXPECT_THAT([&] { print("%n", {local_store_size - 2}); }, faults(139, "4 bytes at 0x3fffe"));
    EXPECT_THAT([&] { print("%300000d", {1}); }, faults(139, "do not lie in local store"));
    EXPECT_THAT([&] { call(C99::vprintf, {"%d%d", local_store_size - 16, 0}); }, faults(139, "at 0x40000"));
}

class Scanf : public Guest {
protected:
    static constexpr std::uint32_t a = buffer, b = buffer + 32, c = buffer + 64, d = buffer + 96;
    int scan(const char* input, const char* format) { return call(C99::vsscanf, {input, format}, {a, b, c, d}); }
};

TEST_F(Scanf, Integers) {
    EXPECT_EQ(scan(" -12 0x1f 017 ff", "%d%i%i%lx"), 4);
    EXPECT_THAT((std::array{word(a), word(b), word(c), word(d), word(d + 4)}),
                testing::ElementsAre(-12, 31, 15, 255, 0));
    EXPECT_EQ(scan("1 2 -5000000000 0x40", "%hhd %hu %lld %p"), 4);
    EXPECT_THAT((std::array{word(a), word(b), word(c), word(c + 4), word(d)}),
                testing::ElementsAre(0x01fffff4, 0x0002001f, 0xfffffffe, 0xd5fa0e00, 0x40));
}

TEST_F(Scanf, Floats) {
    EXPECT_EQ(scan("1.5 -2e0 0x1p1", "%f %lg %La"), 3);
    EXPECT_THAT((std::array{word(a), word(b), word(c)}), testing::ElementsAre(0x3fc00000, 0xc0000000, 0x40000000));
}

TEST_F(Scanf, Text) {
    EXPECT_EQ(scan("  hello]-b9 xyz", "%4s%*c%[]a-c-]%[^x]%2c"), 4);
    EXPECT_THAT((std::array{string(a), string(b), string(c), string(d)}),
                testing::ElementsAre("hell", "]-b", "9 ", "xy"));
    EXPECT_EQ(scan("ok", "%ls"), 1);
    EXPECT_THAT((std::array{word(a), word(a + 4), word(a + 8)}), testing::ElementsAre('o', 'k', 0));
}

TEST_F(Scanf, WidthsLiteralsAndCounts) {
    EXPECT_EQ(scan("x=12345 % 6", "x=%2d%*d %%%n%d"), 2);
    EXPECT_THAT((std::array{word(a), word(b), word(c)}), testing::ElementsAre(12, 9, 6));
}

TEST_F(Scanf, TellsAMismatchFromTheEnd) {
    EXPECT_EQ(scan("", "%d"), EOF);
    EXPECT_EQ(scan("  ", "%s"), EOF);
    EXPECT_EQ(scan("x", "%d"), 0);
    EXPECT_EQ(scan("1", "%d%d"), 1);
    EXPECT_EQ(scan("1;2", "%d,%d"), 1);
    for (const char* bad : {"%", "%[a", "%[", "%ms", "%1$d"})
        EXPECT_EQ(scan("a", bad), 0) << bad;
}

TEST_F(Scanf, LeavesTheRestOfAStream) {
    open_console("7 8x");
    EXPECT_EQ(call(C99::vscanf, {"%d"}, {a}), 1);
    EXPECT_EQ(call(C99::vfscanf, {1, "%d"}, {b}), 1);
    EXPECT_EQ(word(a) * word(b), 56);
    EXPECT_EQ(call(C99::getchar), 'x');
}

TEST_F(Scanf, FaultsOutsideLocalStore) {
    open_console(std::string(300000, 'a'));
    EXPECT_THAT([&] { call(C99::vscanf, {"%s"}, {a}); }, faults(139, "in a call to scanf"));
    EXPECT_THAT([&] { call(C99::vsscanf, {"1", "%d"}, {-4}); }, faults(139, "0xfffffffc"));
}

} // namespace
} // namespace cellar::test
