// What std::stoi and its kin share. They are in two files because strtod is large.
#pragma once

#include <__verbose_abort>
#include <cerrno>
#include <cstdlib>
#include <string>
#include <utility>

template <class T, class... Base>
T parse(T (*convert)(const char*, char**, Base...), const std::string& text, size_t* used, Base... base) {
    char* end;
    const int before = std::exchange(errno, 0);
    const T value = convert(text.c_str(), &end, base...);
    if (std::exchange(errno, before) == ERANGE)
        std::__libcpp_verbose_abort("\"%s\" is out of range", text.c_str());
    if (end == text.c_str())
        std::__libcpp_verbose_abort("\"%s\" is not a number", text.c_str());
    if (used)
        *used = end - text.c_str();
    return value;
}
