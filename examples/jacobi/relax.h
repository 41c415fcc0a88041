#pragma once

#include <cellar/kernel.h>

/// One Jacobi sweep over a square of `side` points a side, inside a border one point wide.
struct Relax {
    static void run(cellar::kernel::In<float> old, cellar::kernel::InOut<float> next, uint32_t side,
                    cellar::kernel::Out<float> largest_change);
};
