#pragma once

#include <cellar/error.h>

#include <fmt/core.h>

#include <csignal>
#include <utility>

namespace cellar::machine {

/// Ends the guest as Linux would with that signal. The message gives the rule, the values and the cure.
template <class... Values>
[[noreturn]] void fault(int signal, fmt::format_string<Values...> message, Values&&... values) {
    throw Error(fmt::format(message, std::forward<Values>(values)...), 128 + signal);
}

/// Refuses a caller's request.
template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> message, Values&&... values) {
    throw Error(fmt::format(message, std::forward<Values>(values)...));
}

} // namespace cellar::machine
