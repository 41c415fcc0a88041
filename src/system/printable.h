#pragma once

#include <algorithm>
#include <string>

namespace cellar::system {

/// A guest's text, without what a terminal might take for a command.
inline std::string printable(std::string text) {
    std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' ' || letter == 0x7f; }, '?');
    return text;
}

} // namespace cellar::system
