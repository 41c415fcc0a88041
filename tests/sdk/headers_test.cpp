// The headers compile in every dialect, and say what they lack.
#include "support/tools.h"

#include <gmock/gmock.h>

#include <sstream>

namespace cellar::test {
namespace {

using testing::HasSubstr;

/// The compiler's messages.
std::string check(const std::string& standard, const std::string& headers, const std::string& text = "int x;") {
    std::string source;
    std::istringstream names(headers);
    for (std::string name; names >> name;)
        source += "#include <" + name + ">\n";
    return run_command({tool("spu-gcc"), "-fsyntax-only", "-Wall", "-Wextra", "-pedantic", "-std=" + standard,
                        standard.find('+') == std::string::npos ? "-xc" : "-xc++", "-"},
                       source + text + "\n")
        .err;
}

TEST(Headers, CompileInEveryDialect) {
    const std::string headers =
        "spu_mfcio.h vec_types.h spu_internals.h spu_timer.h assert.h complex.h ctype.h errno.h "
        "fenv.h float.h ieeefp.h inttypes.h limits.h locale.h malloc.h math.h setjmp.h signal.h "
        "stdarg.h stdbool.h stdint.h stdio.h stdlib.h string.h strings.h time.h wchar.h wctype.h "
        "alloca.h dirent.h fcntl.h unistd.h sys/stat.h sys/time.h sys/types.h sys/uio.h";
    for (const char* standard : {"c89", "gnu89", "c99", "gnu17", "c++98", "gnu++11"})
        EXPECT_EQ(check(standard, headers), "") << standard;
}

TEST(Headers, CoverTheHeaderOnlyLibrary) {
    EXPECT_EQ(check("gnu++20",
                    "spu_intrinsics.h algorithm any array atomic bit bitset cassert cctype cerrno cfenv cfloat "
                    "charconv chrono cinttypes climits cmath compare complex concepts coroutine csetjmp csignal "
                    "cstdarg cstddef cstdint cstdio cstdlib cstring ctime cwchar deque exception forward_list "
                    "functional initializer_list iterator limits list map memory new numbers numeric optional "
                    "queue random ranges ratio set source_location span stack stdexcept string string_view "
                    "tuple type_traits typeindex typeinfo unordered_map unordered_set utility valarray variant "
                    "vector"),
              "");
}

TEST(Headers, ExplainWhatIsMissingOrWrong) {
    EXPECT_THAT(check("gnu++17", "iostream"), HasSubstr("use <cstdio>"));
    EXPECT_THAT(check("gnu17", "spu_intrinsics.h", "vec_int4 f(vec_float4 x) { return spu_convts(x, 128); }"),
                HasSubstr("the scale must be 0 to 127"));
    EXPECT_THAT(check("gnu17", "spu_intrinsics.h", "void f(vec_float4 x, vec_int4 y) { spu_add(x, y); }"),
                HasSubstr("no matching function for call to 'spu_add'"));
}

} // namespace
} // namespace cellar::test
