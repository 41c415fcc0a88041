// What the formats of printf and scanf share.
#pragma once

#include <cfenv>
#include <clocale>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

namespace cellar::system {

/// Yields the next variable argument: one of 4 or 8 bytes.
using NextArgument = std::function<std::uint64_t(unsigned size)>;

/// A length modifier, with the SPU's sizes: long and size_t have 32 bits, and long double is double.
struct Length {
    unsigned integer_size = 4;
    /// `l` or `L`: a double to scanf, and wide characters to both.
    bool is_long = false;
};

// Each of these removes what it reads from the front of a format.

bool take(std::string_view& format, std::string_view prefix);
/// A width or a precision. It stops growing at INT_MAX.
std::optional<std::int64_t> take_number(std::string_view& format);
Length take_length(std::string_view& format);

/// While it lives, this thread converts numbers in the "C" locale and rounds to nearest, whatever the embedding
/// program has chosen.
class PlainNumbers {
public:
    PlainNumbers();
    PlainNumbers(const PlainNumbers&) = delete;
    PlainNumbers& operator=(const PlainNumbers&) = delete;
    ~PlainNumbers();

private:
    locale_t plain_;
    locale_t previous_;
    std::fenv_t floats_;
};

} // namespace cellar::system
