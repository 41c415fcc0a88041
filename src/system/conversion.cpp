#include "system/conversion.h"

#include <algorithm>
#include <climits>

namespace cellar::system {

bool take(std::string_view& format, std::string_view prefix) {
    const bool found = format.starts_with(prefix);
    if (found)
        format.remove_prefix(prefix.size());
    return found;
}

std::optional<std::int64_t> take_number(std::string_view& format) {
    std::optional<std::int64_t> number;
    for (; !format.empty() && format[0] >= '0' && format[0] <= '9'; format.remove_prefix(1))
        number = std::min<std::int64_t>(number.value_or(0) * 10 + (format[0] - '0'), INT_MAX);
    return number;
}

Length take_length(std::string_view& format) {
    struct Modifier {
        std::string_view text;
        Length length;
    };
    static constexpr Modifier modifiers[] = {{"hh", {1}},      {"h", {2}},       {"ll", {8, true}},
                                             {"l", {4, true}}, {"L", {8, true}}, {"q", {8, true}},
                                             {"j", {8}},       {"z", {4}},       {"t", {4}}};
    for (const Modifier& modifier : modifiers)
        if (take(format, modifier.text))
            return modifier.length;
    return {};
}

PlainNumbers::PlainNumbers() : plain_(newlocale(LC_ALL_MASK, "C", nullptr)), previous_(uselocale(plain_)) {
    std::fegetenv(&floats_);
    std::fesetenv(FE_DFL_ENV);
}

PlainNumbers::~PlainNumbers() {
    std::fesetenv(&floats_);
    uselocale(previous_);
    freelocale(plain_);
}

} // namespace cellar::system
