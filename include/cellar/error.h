#pragma once

#include <stdexcept>
#include <string>

#pragma GCC visibility push(default)
namespace cellar {

/// The exit status of a run that Cellar refuses or stops.
inline constexpr int refused_status = 125;

/// Bad input or a broken rule. The message names the cause and the cure.
class Error : public std::runtime_error {
public:
    explicit Error(const std::string& message, int exit_status = refused_status)
        : std::runtime_error(message), exit_status_(exit_status) {}

    /// 125, or for a guest's fault 128 plus the signal that Linux would send.
    int exit_status() const { return exit_status_; }

private:
    int exit_status_;
};

} // namespace cellar
#pragma GCC visibility pop
