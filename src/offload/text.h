#pragma once

#include <string>
#include <type_traits>

namespace cellar::offload::detail {

/// Joins strings and integers. This library does without fmt, so that it builds where there is only a compiler.
template <class... Parts>
std::string text(const Parts&... parts) {
    std::string joined;
    const auto add = [&]<class Part>(const Part& part) {
        if constexpr (std::is_integral_v<Part>)
            joined += std::to_string(part);
        else
            joined += part;
    };
    (add(parts), ...);
    return joined;
}

inline std::string replace_all(std::string in, std::string_view old, std::string_view with) {
    for (std::size_t at = 0; (at = in.find(old, at)) != std::string::npos; at += with.size())
        in.replace(at, old.size(), with);
    return in;
}

} // namespace cellar::offload::detail
