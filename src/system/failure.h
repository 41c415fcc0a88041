// A call that fails in the ordinary way, with an errno. A guest that breaks a rule gets an Error instead.
#pragma once

#include <cerrno>

namespace cellar::system {

/// The SPU's newlib numbers its errors as Linux does, so they need no translation.
struct Failure {
    int code;
};

/// The result of a host call that fails by returning -1.
template <typename T>
T checked(T result) {
    if (result < 0)
        throw Failure{errno};
    return result;
}

} // namespace cellar::system
