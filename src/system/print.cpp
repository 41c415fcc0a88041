// The guest's format is taken apart here. The host's snprintf sees only one rebuilt conversion of a number at a time,
// which gives the digits that glibc gave on the PPE.
#include "system/print.h"

#include "system/failure.h"

#include <algorithm>
#include <bit>
#include <climits>
#include <cstdio>

namespace cellar::system {
namespace {

/// Bounds the host memory that one conversion can take.
constexpr std::int64_t widest_field = 1 << 20;

struct Conversion {
    std::string flags;
    int width = 0;      ///< Negative pads on the right.
    int precision = -1; ///< Negative is absent.
    Length length;
    char letter = 0;
};

Conversion take_conversion(std::string_view& format, const NextArgument& next) {
    Conversion conversion;
    const std::string_view flags = format.substr(0, format.find_first_not_of("-+ #0'"));
    format.remove_prefix(flags.size());
    for (const char flag : {'+', ' ', '#', '0'})
        if (flags.find(flag) != flags.npos)
            conversion.flags += flag;

    const auto take_count = [&]() -> std::int64_t {
        return take(format, "*") ? static_cast<std::int32_t>(next(4)) : take_number(format).value_or(0);
    };
    const std::int64_t width = take_count();
    const std::int64_t precision = take(format, ".") ? take_count() : -1;
    conversion.length = take_length(format);
    if (format.empty())
        throw Failure{EINVAL};
    conversion.letter = format[0];
    format.remove_prefix(1);

    // A string's precision only shortens it.
    if (std::abs(width) > widest_field || (precision > widest_field && conversion.letter != 's'))
        throw Failure{EOVERFLOW};
    conversion.width = static_cast<int>(flags.find('-') != flags.npos ? -std::abs(width) : width);
    conversion.precision = static_cast<int>(precision);
    return conversion;
}

template <typename Number>
std::string print_number(const Conversion& conversion, Number value) {
    const std::string format =
        "%" + conversion.flags + "*.*" + (std::is_integral_v<Number> ? "ll" : "") + conversion.letter;
    // The largest double has 309 digits before its point.
    std::string text(std::abs(conversion.width) + std::max(conversion.precision, 0) + 330, '\0');
    text.resize(checked(
        std::snprintf(text.data(), text.size(), format.c_str(), conversion.width, conversion.precision, value)));
    return text;
}

std::string padded(const Conversion& conversion, const std::string& text) {
    const std::string padding(std::max<std::int64_t>(std::abs(conversion.width) - std::ssize(text), 0), ' ');
    return conversion.width < 0 ? text + padding : padding + text;
}

/// The "C" locale has only ASCII.
char narrow(std::uint64_t wide) {
    if (wide > 0x7f)
        throw Failure{EILSEQ};
    return static_cast<char>(wide);
}

std::string read_string(const GuestMemory& memory, const Conversion& conversion, std::uint64_t address) {
    const std::size_t limit = conversion.precision < 0 ? SIZE_MAX : conversion.precision;
    if (address == 0)
        return limit < 6 ? "" : "(null)";
    if (!conversion.length.is_long)
        return memory.text(static_cast<std::uint32_t>(address), limit);
    std::string text;
    for (; text.size() < limit && memory.word(address); address += 4)
        text += narrow(memory.word(address));
    return text;
}

/// The text of a conversion, or nothing if its letter is unknown.
std::optional<std::string> convert(GuestMemory& memory, Conversion conversion, const NextArgument& next, int printed) {
    const unsigned size = conversion.length.integer_size;
    const unsigned unused_bits = 64 - 8 * size;
    const auto next_at_top = [&] { return next(std::max(size, 4U)) << unused_bits; };
    const auto is_one_of = [&](std::string_view letters) { return letters.find(conversion.letter) != letters.npos; };

    if (is_one_of("di"))
        return print_number(conversion, static_cast<long long>(next_at_top()) >> unused_bits);
    if (is_one_of("ouxX"))
        return print_number(conversion, static_cast<unsigned long long>(next_at_top()) >> unused_bits);
    if (is_one_of("aAeEfFgG"))
        return print_number(conversion, std::bit_cast<double>(next(8)));
    switch (conversion.letter) {
    case 'c':
        return padded(conversion, {conversion.length.is_long ? narrow(next(4)) : static_cast<char>(next(4))});
    case 's':
        return padded(conversion, read_string(memory, conversion, next(4)));
    case 'p':
        conversion.flags += '#';
        conversion.letter = 'x';
        if (const unsigned long long address = next(4))
            return print_number(conversion, address);
        return padded(conversion, "(nil)");
    case 'n':
        memory.write_integer(next(4), size, printed);
        return "";
    case '%':
        return "%";
    default:
        return std::nullopt;
    }
}

} // namespace

int print(GuestMemory& memory, std::string_view format, const NextArgument& next,
          const std::function<void(std::string_view)>& output) {
    const PlainNumbers plain_numbers;
    int printed = 0;
    const auto emit = [&](std::string_view text) {
        if (std::ssize(text) > INT_MAX - printed)
            throw Failure{EOVERFLOW};
        output(text);
        printed += static_cast<int>(text.size());
    };
    while (!format.empty()) {
        const std::string_view start = format;
        if (take(format, "%")) {
            if (const auto text = convert(memory, take_conversion(format, next), next, printed)) {
                emit(*text);
                continue;
            }
        } else {
            format.remove_prefix(std::min(format.find('%'), format.size()));
        }
        // Like glibc, copy an unknown conversion as if it were plain text.
        emit(start.substr(0, start.size() - format.size()));
    }
    return printed;
}

} // namespace cellar::system
