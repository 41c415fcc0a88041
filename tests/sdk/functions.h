// Calls the functions of a compiled SPU program from the host, with a number in each register.
#pragma once

#include "support/rig.h"

namespace cellar::test {

/// A register, with byte 0 at the top.
using Wide = unsigned __int128;

Wide to_wide(const Quadword& value);
std::string hex(Wide value);

class Functions {
public:
    /// Compiles C unless the flags say otherwise. `wanted` are the library's functions to link too.
    Functions(const std::string& source, const std::vector<std::string>& flags,
              const std::vector<std::string>& wanted = {});

    /// Arguments go in $3 onwards, and the result comes from $3. Throws if the function does not return.
    Wide call(const std::string& name, std::initializer_list<Wide> arguments);

    /// The same for scalars, which lie in their preferred slots. The other bits of an argument are not zero.
    template <class Result, class... Arguments>
    Result call_as(const std::string& name, Arguments... arguments) {
        return scalar<Result>(call(name, {in_slot(arguments)...}));
    }

private:
    template <class T>
    using Bits =
        std::conditional_t<sizeof(T) == 4, std::uint32_t, std::conditional_t<sizeof(T) == 8, std::uint64_t, Wide>>;

    template <class T>
    static Wide in_slot(T value) {
        constexpr unsigned spare = 128 - 8 * sizeof(T);
        return Wide{std::bit_cast<Bits<T>>(value)} << spare | (~Wide{0} / 7 & ((Wide{1} << spare) - 1));
    }

    template <class T>
    static T scalar(Wide value) {
        return std::bit_cast<T>(static_cast<Bits<T>>(value >> (128 - 8 * sizeof(T))));
    }

    Rig rig_{interpreter.options};
};

} // namespace cellar::test
