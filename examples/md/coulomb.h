#pragma once

#include <cellar/kernel.h>

namespace md {

/// Coulomb's law, with a constant of 1, between every particle of `a` and every particle of `b`; or, if `b` is empty,
/// within `a`. A particle is x, y, z and charge, and a force is three numbers. Particles in the same place do not
/// interact. The potential energy is worked out only if `energy` has room for it.
struct Coulomb {
    using In = cellar::kernel::In<float>;
    using Out = cellar::kernel::Out<float>;
    static constexpr int flops_a_pair = 26;

    static void run(In a, In b, Out forces_on_a, Out forces_on_b, cellar::kernel::Out<double> energy);
};

} // namespace md
