// Where particles come from. Lengths are in ångströms, charges in elementary charges, and masses in daltons.
#pragma once

#include <cellar/offload/pup.h>

#include <array>
#include <string>

namespace md {

struct Particle {
    std::array<double, 3> place{};
    float charge = 0;
    /// H, C, N, O, P or S; or X, which weighs as much as carbon.
    char element = 'X';

    double mass() const;
    void pup(cellar::offload::Pup& p) { p(place, charge, element); }
};

/// The atoms of the file's first model. Throws cellar::Error, with the line's number.
std::vector<Particle> read_pqr(const std::string& path);

/// Moves a distant system to the origin, where floats are finest. Returns where its middle was.
std::array<double, 3> centre(std::vector<Particle>& particles);

/// Random charges on a shaken lattice, about as dense as a protein. They are the same on every machine.
std::vector<Particle> random_particles(std::size_t count);

} // namespace md
