// One tile of particles is laid out in vectors that stay in the first cache, and other particles pass over it one by
// one. Each pair is met once, and acts on both.
#include "coulomb.h"

#include <cellar/simd.h>

namespace md {
namespace {

using namespace cellar::simd;

constexpr size_t width = vecf::size, most_cells = 1024 / width, lookahead = 3;

/// Added to every squared distance. It is lost in any real one, and makes a particle's force on its twin 0, not NaN.
constexpr float softening = 1e-20F;

struct Triple {
    vecf x, y, z;
};

struct Cell {
    Triple place;
    vecf charge;
    Triple force;
};

CELLAR_INLINE vecf squared(const Triple& d) { return madd(d.z, d.z, madd(d.y, d.y, madd(d.x, d.x, vecf(softening)))); }

/// If y is about 1/r, then 1/r^3 is y^3 (5 - 3 r^2 y^2) / 2 to twice the digits. Leaving out this factor of that saves
/// a multiplication for each pair.
constexpr float left_out = -1.5F;
CELLAR_INLINE vecf strength(const vecf& r2, const vecf& y, const vecf& charges) {
    const vecf y2 = y * y;
    return y2 * (y * charges) * madd(r2, y2, vecf(-5.0F / 3));
}

/// One particle on its way over a tile.
template <bool WithEnergy>
class Passer {
public:
    CELLAR_INLINE explicit Passer(const float* particle)
        : place_{particle[0], particle[1], particle[2]}, charge_(particle[3]) {}

    /// Meets the lanes above `lane`.
    CELLAR_INLINE void meet_part(Cell& cell, size_t lane) {
        const vecf r2 = squared(offset(cell));
        const vecf charges = select(vecf::indices() > static_cast<float>(lane), charge_ * cell.charge, vecf(0));
        push(cell, strength_of(r2, rsqrt_estimate(r2), charges));
    }

    /// One pair is a chain of some 40 cycles, too long for the processor to overlap enough of them unaided. So each
    /// turn does one stage for each of four cells. Offsets are worked out twice, which is cheaper than keeping them.
    CELLAR_INLINE void meet(Cell* cell, const Cell* end) {
        vecf r2 = squared(offset(cell[0]));
        vecf scale = strength_of(r2, rsqrt_estimate(r2), charge_ * cell[0].charge);
        r2 = squared(offset(cell[1]));
        vecf y = rsqrt_estimate(r2), next_r2 = squared(offset(cell[2]));
#pragma GCC unroll 1
        for (; cell != end; ++cell) {
            push(*cell, scale);
            scale = strength_of(r2, y, charge_ * cell[1].charge);
            r2 = next_r2;
            y = rsqrt_estimate(r2);
            next_r2 = squared(offset(cell[lookahead]));
        }
    }

    CELLAR_INLINE void finish(float* force, double& energy) const {
        force[0] += left_out * sum(force_.x);
        force[1] += left_out * sum(force_.y);
        force[2] += left_out * sum(force_.z);
        if constexpr (WithEnergy)
            energy += left_out * sum(energy_);
    }

private:
    CELLAR_INLINE Triple offset(const Cell& cell) const {
        return {place_.x - cell.place.x, place_.y - cell.place.y, place_.z - cell.place.z};
    }
    CELLAR_INLINE vecf strength_of(const vecf& r2, const vecf& y, const vecf& charges) {
        const vecf scale = strength(r2, y, charges);
        if constexpr (WithEnergy)
            energy_ = madd(scale, r2 - softening, energy_);
        return scale;
    }
    /// Not fused: the adders would be idle while the multipliers are the limit.
    CELLAR_INLINE void push(Cell& cell, const vecf& scale) {
        const Triple d = offset(cell), f{scale * d.x, scale * d.y, scale * d.z};
        force_.x += f.x, cell.force.x += f.x;
        force_.y += f.y, cell.force.y += f.y;
        force_.z += f.z, cell.force.z += f.z;
    }

    Triple place_;
    vecf charge_;
    Triple force_{0, 0, 0};
    vecf energy_ = 0;
};

/// Passes `count` particles over a tile of `size`, and with `within` also the tile's own. Returns the energy.
template <bool WithEnergy>
[[gnu::noinline]] double pass_over(const float* tile, float* tile_forces, size_t size, bool within,
                                   const float* particles, float* forces, size_t count) {
    Cell cells[most_cells + lookahead];
    const size_t used = (size + width - 1) / width;
    for (size_t n = 0; n < used + lookahead; ++n) {
        const auto part = [&](size_t which) {
            return vecf::from(
                [&](size_t lane) { return n * width + lane < size ? tile[4 * (n * width + lane) + which] : 0; });
        };
        cells[n] = {{part(0), part(1), part(2)}, part(3), {0, 0, 0}};
    }

    double energy = 0;
    for (size_t n = 0; n < count; ++n) {
        Passer<WithEnergy> passer(particles + 4 * n);
        passer.meet(cells, cells + used);
        passer.finish(forces + 3 * n, energy);
    }
    for (size_t n = 0; within && n < size; ++n) {
        Passer<WithEnergy> passer(tile + 4 * n);
        passer.meet(cells + n / width + 1, cells + used);
        passer.meet_part(cells[n / width], n % width);
        passer.finish(tile_forces + 3 * n, energy);
    }

    for (size_t n = 0; n < size; ++n) {
        const Triple& force = cells[n / width].force;
        const int lane = n % width;
        tile_forces[3 * n] -= left_out * force.x[lane];
        tile_forces[3 * n + 1] -= left_out * force.y[lane];
        tile_forces[3 * n + 2] -= left_out * force.z[lane];
    }
    return energy;
}

} // namespace

void Coulomb::run(In a, In b, Out forces_on_a, Out forces_on_b, cellar::kernel::Out<double> energy) {
    for (float& force : forces_on_a)
        force = 0;
    for (float& force : forces_on_b)
        force = 0;

    const bool within = b.size() == 0;
    const In tiled = within ? a : b;
    const Out tiled_forces = within ? forces_on_a : forces_on_b;
    const auto pass = energy.size() != 0 ? pass_over<true> : pass_over<false>;
    const size_t count = tiled.size() / 4, cells = (count + width - 1) / width;
    const size_t tiles = (cells + most_cells - 1) / most_cells;
    double total = 0;
    for (size_t tile = 0; tile < tiles; ++tile) {
        const size_t first = cells * tile / tiles * width;
        const size_t end = tile + 1 == tiles ? count : cells * (tile + 1) / tiles * width;
        total += pass(&tiled[4 * first], &tiled_forces[3 * first], end - first, within, a.data(), forces_on_a.data(),
                      within ? first : a.size() / 4);
    }
    if (energy.size() != 0)
        energy[0] = total;
}
CELLAR_KERNEL(Coulomb);

} // namespace md
