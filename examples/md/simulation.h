// Patches own equal shares of the particles, and a compute object stands for each pair of patches. In a step, every
// patch sends its positions to its computes, which run the kernel and send the forces back.
#pragma once

#include "particles.h"

#include <cellar/offload.h>

namespace md {

using Vector = std::array<double, 3>;

/// In kcal/mol.
struct Energy {
    double kinetic = 0, potential = 0;

    void operator+=(const Energy& more) { kinetic += more.kinetic, potential += more.potential; }
    void pup(cellar::offload::Pup& p) { p(kinetic, potential); }
};

class Patch;

class Simulation {
public:
    /// The particles start at rest. A patch has at most `patch_size`; 0 chooses that.
    Simulation(const std::vector<Particle>& particles, std::size_t patch_size);

    std::int64_t patches() const { return patches_.size(); }
    /// One step of velocity Verlet. The first must be of no time, to find the initial forces.
    cellar::offload::Future<Energy> step(double femtoseconds, bool with_potential) const;
    cellar::offload::Future<std::vector<Vector>> places() const;
    /// In kcal/mol per ångström.
    cellar::offload::Future<std::vector<Vector>> forces() const;

private:
    cellar::offload::Array<Patch> patches_;
};

} // namespace md
