#include "simulation.h"

#include "coulomb.h"

#include <cmath>

using namespace cellar::offload;

namespace md {
namespace {

/// In kcal/mol, ångströms and elementary charges.
constexpr double coulomb_constant = 332.0637;
/// A kcal/mol, in daltons, ångströms and femtoseconds.
constexpr double kcal_per_mole = 4.184e-4;

/// One copy serves all the computes of a process.
using Positions = std::shared_ptr<const Buffer<float>>;

std::int64_t pair_number(std::int64_t a, std::int64_t b) {
    return std::max(a, b) * (std::max(a, b) + 1) / 2 + std::min(a, b);
}

std::size_t choose_patch_size(std::size_t count) {
    // Small patches waste time on messages, and few leave workers idle. The computes' memory grows with their number.
    const auto for_workers = static_cast<std::size_t>(std::sqrt(64.0 * workers()));
    return std::max<std::size_t>(512, count / std::max<std::size_t>(32, for_workers) + 1);
}

} // namespace

class Compute : public Element<Compute> {
public:
    Compute() = default;
    explicit Compute(const Array<Patch>& patches) : patches_(patches) {}
    /// It migrates only between steps, when it holds nothing.
    void pup(Pup& p) { p(patches_); }

    void receive(std::int64_t patch, Positions positions, bool with_potential) {
        const bool alone = index() == pair_number(patch, patch);
        sides_[sides_[0].positions ? 1 : 0].take(patch, std::move(positions));
        if (!alone && !sides_[1].positions)
            return;
        // Whichever came first, so that the rounding is always the same.
        if (!alone && sides_[0].patch > sides_[1].patch)
            std::swap(sides_[0], sides_[1]);
        potential_ = 0;
        accelerate<Coulomb, &Compute::reply>(sides_[0].positions, sides_[1].positions, sides_[0].forces,
                                             sides_[1].forces, std::span(&potential_, with_potential ? 1 : 0));
    }

private:
    struct Side {
        void take(std::int64_t from, Positions given) {
            patch = from;
            positions = std::move(given);
            forces.resize(positions->size() / 4 * 3);
        }

        std::int64_t patch = 0;
        Positions positions;
        Buffer<float> forces;
    };

    void reply();

    Array<Patch> patches_;
    std::array<Side, 2> sides_;
    double potential_ = 0;
};

class Patch : public Element<Patch> {
public:
    void fill(std::vector<Particle> particles, const Array<Compute>& computes) {
        particles_ = std::move(particles);
        computes_ = computes;
        velocities_.resize(particles_.size());
        forces_.resize(particles_.size());
    }

    Task<Energy> step(double time, bool with_potential) {
        kick(time / 2);
        const Positions positions = drift(time);
        std::ranges::fill(forces_, Vector{});
        potential_ = 0;
        missing_ = array().size();
        Future<> all_forces;
        all_forces_ = all_forces.callback();
        for (std::int64_t other = 0; other < array().size(); ++other)
            computes_[pair_number(index(), other)].send<&Compute::receive>(index(), positions, with_potential);
        co_await all_forces;
        co_return Energy{kick(time / 2), potential_};
    }

    void add(const Buffer<float>& forces, double potential) {
        for (std::size_t n = 0; n < forces_.size(); ++n)
            for (int axis = 0; axis < 3; ++axis)
                forces_[n][axis] += coulomb_constant * forces[3 * n + axis];
        potential_ += coulomb_constant * potential;
        if (--missing_ == 0)
            all_forces_();
    }

    std::vector<Vector> forces() const { return forces_; }
    std::vector<Vector> places() const {
        std::vector<Vector> all(particles_.size());
        std::ranges::transform(particles_, all.begin(), &Particle::place);
        return all;
    }

private:
    /// Returns the kinetic energy.
    double kick(double time) {
        double twice_kinetic = 0;
        for (std::size_t n = 0; n < particles_.size(); ++n) {
            const double mass = particles_[n].mass(), push = time * kcal_per_mole / mass;
            for (int axis = 0; axis < 3; ++axis) {
                const double speed = velocities_[n][axis] += push * forces_[n][axis];
                twice_kinetic += mass * speed * speed;
            }
        }
        return twice_kinetic / 2 / kcal_per_mole;
    }

    Positions drift(double time) {
        auto positions = std::make_shared<Buffer<float>>(4 * particles_.size());
        for (std::size_t n = 0; n < particles_.size(); ++n) {
            for (int axis = 0; axis < 3; ++axis) {
                const double place = particles_[n].place[axis] += time * velocities_[n][axis];
                (*positions)[4 * n + axis] = static_cast<float>(place);
            }
            (*positions)[4 * n + 3] = particles_[n].charge;
        }
        return positions;
    }

    std::vector<Particle> particles_;
    std::vector<Vector> velocities_, forces_;
    Array<Compute> computes_;
    double potential_ = 0;
    std::int64_t missing_ = 0;
    Callback<> all_forces_;
};

void Compute::reply() {
    for (Side& side : sides_)
        if (std::exchange(side.positions, nullptr))
            patches_[side.patch].send<&Patch::add>(side.forces, std::exchange(potential_, 0));
}

Simulation::Simulation(const std::vector<Particle>& particles, std::size_t patch_size) {
    const std::size_t count = particles.size(), size = patch_size != 0 ? patch_size : choose_patch_size(count);
    const auto patches = static_cast<std::int64_t>((count + size - 1) / size);
    if (patches > 4096)
        throw cellar::Error("that makes " + std::to_string(patches) + " patches, too many to pair; make them larger");

    patches_ = Array<Patch>::create(patches);
    const auto computes = Array<Compute>::create({pair_number(patches, 0), Placement::round_robin, true}, patches_);
    const auto boundary = [&](std::int64_t patch) { return particles.begin() + count * patch / patches; };
    for (std::int64_t patch = 0; patch < patches; ++patch)
        patches_[patch].send<&Patch::fill>(std::vector(boundary(patch), boundary(patch + 1)), computes);
}

Future<Energy> Simulation::step(double femtoseconds, bool with_potential) const {
    return patches_.reduce<&Patch::step, Reproducible<Sum>>(femtoseconds, with_potential);
}

Future<std::vector<Vector>> Simulation::places() const {
    return patches_.reduce<&Patch::places, Reproducible<Concatenate>>();
}

Future<std::vector<Vector>> Simulation::forces() const {
    return patches_.reduce<&Patch::forces, Reproducible<Concatenate>>();
}

} // namespace md
