// The guest's format is taken apart here. The host's fscanf sees only one rebuilt conversion of a number at a time.
#include "system/scan.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <bitset>
#include <cctype>

namespace cellar::system {
namespace {

using CharacterSet = std::bitset<256>;

/// Reads what follows "%[", up to and including its "]".
std::optional<CharacterSet> take_set(std::string_view& format) {
    const bool inverted = take(format, "^");
    const std::size_t end = format.find(']', 1);
    if (end == format.npos)
        return std::nullopt;
    CharacterSet set;
    const auto at = [&](std::size_t i) -> unsigned { return static_cast<unsigned char>(format[i]); };
    for (std::size_t i = 0; i < end; ++i) {
        const bool is_range = at(i) == '-' && i > 0 && i + 1 < end && at(i - 1) <= at(i + 1);
        for (unsigned c = at(i - is_range); c <= at(i + is_range); ++c)
            set.set(c);
    }
    format.remove_prefix(end + 1);
    return inverted ? ~set : set;
}

CharacterSet all_but_spaces() {
    CharacterSet set;
    for (const char space : std::string_view(" \t\n\v\f\r"))
        set.set(space);
    return ~set;
}

class Scanner {
public:
    Scanner(LocalStore& memory, const NextArgument& next, std::FILE* input)
        : memory_(memory), next_(next), input_(input) {}

    int run(std::string_view format) {
        while (!format.empty())
            if (!directive(format))
                return ended_ && stored_ == 0 ? EOF : stored_;
        return stored_;
    }

private:
    struct Conversion {
        bool assign;
        /// 0 is absent.
        std::int64_t width;
        Length length;
    };

    bool directive(std::string_view& format) {
        const unsigned char first = format[0];
        format.remove_prefix(1);
        if (std::isspace(first)) {
            skip_spaces();
            return true;
        }
        if (first != '%')
            return literal(first);

        const Conversion conversion{!take(format, "*"), take_number(format).value_or(0), take_length(format)};
        if (format.empty())
            return false;
        const char letter = format[0];
        format.remove_prefix(1);
        if (letter == 'n') {
            if (conversion.assign)
                memory_.write_integer(next_(4), conversion.length.integer_size, consumed_);
            return true;
        }
        if (letter == 'c')
            return has_input() && characters(conversion, CharacterSet().set(), false);
        if (letter == '[') {
            const auto set = take_set(format);
            return set && has_input() && characters(conversion, *set, true);
        }

        skip_spaces();
        if (!has_input())
            return false;
        const auto is_one_of = [&](std::string_view letters) { return letters.find(letter) != letters.npos; };
        if (is_one_of("diouxX"))
            return number<std::uint64_t>(conversion, std::string("l") + letter, conversion.length.integer_size);
        if (is_one_of("aAeEfFgG"))
            return conversion.length.is_long ? number<double>(conversion, "lf", 8) : number<float>(conversion, "f", 4);
        if (letter == 'p')
            return number<void*>(conversion, "p", 4);
        if (letter == 's')
            return characters(conversion, all_but_spaces(), true);
        return letter == '%' && literal('%');
    }

    int peek() { return std::ungetc(std::getc(input_), input_); }

    char get() {
        ++consumed_;
        return static_cast<char>(std::getc(input_));
    }

    bool has_input() {
        ended_ = peek() == EOF;
        return !ended_;
    }

    void skip_spaces() {
        while (std::isspace(peek()))
            get();
    }

    bool literal(unsigned char expected) {
        if (!has_input() || peek() != expected)
            return false;
        get();
        return true;
    }

    template <typename Number>
    bool number(const Conversion& conversion, std::string_view host_letters, unsigned size) {
        // Without a width, endless digits would take endless host memory.
        const std::int64_t width = conversion.width ? conversion.width : local_store_size;
        Number value{};
        int length = 0;
        if (std::fscanf(input_, fmt::format("%{}{}%n", width, host_letters).c_str(), &value, &length) != 1)
            return false;
        consumed_ += length;
        if (conversion.assign) {
            using Bits = std::conditional_t<sizeof value == 4, std::uint32_t, std::uint64_t>;
            memory_.write_integer(next_(4), size, std::bit_cast<Bits>(value));
            ++stored_;
        }
        return true;
    }

    bool characters(const Conversion& conversion, const CharacterSet& set, bool is_string) {
        const std::int64_t width = conversion.width ? conversion.width : is_string ? INT64_MAX : 1;
        const unsigned size = conversion.length.is_long ? 4 : 1;
        std::string text;
        std::int64_t count = 0;
        // Text that outgrows local store goes no further: storing it is a fault.
        for (; count < width && text.size() <= local_store_size && peek() != EOF && set[peek()]; ++count)
            if (const char c = get(); conversion.assign)
                text.append(size - 1, '\0') += c;
        if (count && conversion.assign) {
            memory_.write(next_(4), text.append(is_string ? size : 0, '\0'));
            ++stored_;
        }
        return count > 0;
    }

    LocalStore& memory_;
    const NextArgument& next_;
    std::FILE* input_;
    std::uint64_t consumed_ = 0;
    int stored_ = 0;
    bool ended_ = false;
};

} // namespace

int scan(LocalStore& memory, std::string_view format, const NextArgument& next, std::FILE* input) {
    const PlainNumbers plain_numbers;
    return Scanner(memory, next, input).run(format);
}

} // namespace cellar::system
