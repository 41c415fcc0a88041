// The table of GCC's flags.
#pragma once

#include "compiler/driver/request.h"

#include <span>

namespace cellar::compiler {

struct Flag {
    std::string word;  ///< as written
    std::string name;  ///< as in the table, without marks
    std::string value; ///< what follows the name
    bool on = true;    ///< false after "no-"
};

struct Rule {
    /// Separated by spaces. "-Wl,*" takes the rest of its word as a value; "-I:" does too, or else takes the next word;
    /// and "~-fcommon" may also be written -fno-common. The longest match wins.
    std::string_view spellings;
    void (*apply)(Request&, const Flag&);
};

std::span<const Rule> rules();

} // namespace cellar::compiler
