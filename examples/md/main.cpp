// cellar-md: the command line, and what the run prints and writes.
#include "coulomb.h"
#include "simulation.h"

#include <cellar/offload/whole_file.h>

#include <getopt.h>

#include <charconv>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <set>

using namespace cellar::offload;

namespace md {
namespace {

using cellar::Error;

constexpr const char* usage = R"(Molecular dynamics with Coulomb forces between all pairs of particles.

cellar-md [FILE.pqr | --particles N] [OPTION...]

  --particles N     random particles in place of a file (default 10000)
  --steps K         steps after the initial forces (10)
  --dt FS           femtoseconds a step (0.1)
  --threads T       workers in each process (one for each core)
  --device D        where the kernel runs: host, or for instance host:sse2 (the fastest)
  --patch N         the most particles in a patch (chosen)
  --energy-every K  reports energy every K steps, and at the last; 0 for never (10)
  --forces OUT      writes the initial forces, "fx fy fz" a line, in kcal/mol per angstrom
  --xyz OUT         writes the trajectory
  --xyz-every K     steps between its frames (1)
  --trace OUT       writes a timeline for Perfetto or chrome://tracing
)";

struct Settings {
    Options job;
    std::string pqr, forces, xyz;
    std::int64_t particles = 0, steps = 10, patch = 0, energy_every = 10, xyz_every = 1;
    double dt = 0.1;
    bool help = false;
};

template <class... Values>
std::string formatted(const char* format, Values... values) {
    char text[256];
    std::snprintf(text, sizeof text, format, values...);
    return text;
}

template <class T>
void read_number(const char* name, T& value, double least, double most) {
    const char* end = optarg + std::strlen(optarg);
    const auto [stop, error] = std::from_chars(optarg, end, value);
    if (error != std::errc() || stop != end || !(value >= least && value <= most))
        throw Error(formatted("--%s needs a %snumber from %.10g to %.10g, not \"%s\"", name,
                              std::is_integral_v<T> ? "whole " : "", least, most, optarg));
}

void read_arguments(int argc, char** argv, Settings& s) {
    using Name = const char*;
    const std::pair<Name, std::function<void(Name)>> readers[] = {
        {"particles", [&](Name name) { read_number(name, s.particles, 1, 1e7); }},
        {"steps", [&](Name name) { read_number(name, s.steps, 0, 1e9); }},
        {"dt", [&](Name name) { read_number(name, s.dt, 0, 1e3); }},
        {"threads", [&](Name name) { read_number(name, s.job.threads, 1, 4096); }},
        {"device", [&](Name) { s.job.device = optarg; }},
        {"patch", [&](Name name) { read_number(name, s.patch, 1, 1e8); }},
        {"energy-every", [&](Name name) { read_number(name, s.energy_every, 0, 1e9); }},
        {"forces", [&](Name) { s.forces = optarg; }},
        {"xyz", [&](Name) { s.xyz = optarg; }},
        {"xyz-every", [&](Name name) { read_number(name, s.xyz_every, 1, 1e9); }},
        {"trace", [&](Name) { s.job.trace = optarg; }},
    };
    std::vector<option> options;
    for (const auto& [name, read] : readers)
        options.push_back({name, required_argument, nullptr, static_cast<int>(256 + options.size())});
    options.push_back({"help", no_argument, nullptr, 'h'});
    options.push_back({});

    for (int found = 0; (found = getopt_long(argc, argv, ":h", options.data(), nullptr)) != -1;) {
        if (found == ':')
            throw Error(formatted("%s needs a value; see --help", argv[optind - 1]));
        if (found == '?')
            throw Error(optopt ? formatted("there is no option -%c; see --help", optopt)
                               : formatted("there is no option %s; see --help", argv[optind - 1]));
        if (found == 'h')
            s.help = true;
        else
            readers[found - 256].second(readers[found - 256].first);
    }
    if (argc - optind + (s.particles != 0) > 1)
        throw Error("give one PQR file, or --particles, and nothing more; see --help");
    if (optind < argc)
        s.pqr = argv[optind];
    else if (s.particles == 0)
        s.particles = 10000;

    std::set<std::filesystem::path> files;
    for (const std::string& path : {s.pqr, s.forces, s.xyz, s.job.trace}) {
        std::error_code unreachable;
        const auto file = std::filesystem::weakly_canonical(std::filesystem::absolute(path, unreachable), unreachable);
        if (!file.empty() && !std::filesystem::is_character_file(file, unreachable) && !files.insert(file).second)
            throw Error(path + " is named twice; give the input and each output a file of its own");
    }
}

void write_forces(WholeFile& file, const std::vector<Vector>& forces) {
    for (const auto& [x, y, z] : forces)
        file.write(formatted("%.9g %.9g %.9g\n", x, y, z));
    file.commit();
}

void write_frame(WholeFile& file, const std::vector<Particle>& particles, const std::vector<Vector>& places,
                 const Vector& middle, double time) {
    file.write(formatted("%zu\ntime=%g fs\n", places.size(), time));
    for (std::size_t n = 0; const auto& [x, y, z] : places)
        file.write(
            formatted("%c %.5f %.5f %.5f\n", particles[n++].element, x + middle[0], y + middle[1], z + middle[2]));
}

/// Times the steps, and prints a row for those with energy, or else about one a second.
class Progress {
public:
    Progress(std::size_t particles, std::int64_t steps)
        : pairs_(0.5 * static_cast<double>(particles) * static_cast<double>(particles - 1)), steps_(steps) {
        std::printf("%13s %10s %10s %8s %16s %16s %16s\n", "step", "seconds", "G pairs/s", "GFLOP/s", "kinetic",
                    "potential", "total, kcal/mol");
        std::fflush(stdout);
    }

    void start() { began_ = std::chrono::steady_clock::now(); }

    void finish(std::int64_t step, const Energy* energy) {
        const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
        if (step > 0)
            total_ += seconds, best_ = std::min(best_, seconds);
        unreported_ += seconds;
        if (unreported_ < 1 && !energy && step != steps_)
            return;
        unreported_ = 0;
        std::printf("%13s %10.6f %10.3f %8.1f", (std::to_string(step) + "/" + std::to_string(steps_)).c_str(), seconds,
                    rate(seconds), Coulomb::flops_a_pair * rate(seconds));
        if (energy)
            std::printf(" %16.8g %16.8g %16.8g", energy->kinetic, energy->potential,
                        energy->kinetic + energy->potential);
        std::puts("");
        std::fflush(stdout);
    }

    void sum_up() const {
        for (const auto& [name, seconds] : {std::pair("mean", total_ / static_cast<double>(steps_)), {"best", best_}})
            if (steps_ > 0)
                std::printf("%s: %.6f s a step, %.3f G pairs/s, %.1f GFLOP/s\n", name, seconds, rate(seconds),
                            Coulomb::flops_a_pair * rate(seconds));
    }

private:
    double rate(double seconds) const { return pairs_ / seconds / 1e9; }

    double pairs_;
    std::int64_t steps_;
    std::chrono::steady_clock::time_point began_;
    double total_ = 0, best_ = HUGE_VAL, unreported_ = 0;
};

Task<> simulate(const Settings& s) {
    std::vector<Particle> particles = s.particles != 0 ? random_particles(s.particles) : read_pqr(s.pqr);
    const Vector middle = centre(particles);
    std::optional<WholeFile> forces, xyz;
    if (!s.forces.empty())
        forces.emplace(s.forces);
    if (!s.xyz.empty())
        xyz.emplace(s.xyz);

    const Simulation simulation(particles, s.patch);
    std::printf("particles: %zu, patches: %d, ranks: %d, workers: %d, device: %s\n", particles.size(),
                static_cast<int>(simulation.patches()), ranks(), workers(), device_name().c_str());
    Progress progress(particles.size(), s.steps);
    for (std::int64_t step = 0; step <= s.steps; ++step) {
        const bool with_energy = s.energy_every != 0 && (step % s.energy_every == 0 || step == s.steps);
        progress.start();
        const Energy energy = co_await simulation.step(step == 0 ? 0 : s.dt, with_energy);
        // Within a process, idle workers take each other's kernels anyway.
        if (ranks() > 1 && step % 20 == 0 && step != s.steps)
            co_await balance();
        progress.finish(step, with_energy ? &energy : nullptr);
        if (!std::isfinite(energy.kinetic + energy.potential))
            throw Error("the particles flew apart in step " + std::to_string(step) + "; use a smaller --dt");
        if (forces && step == 0)
            write_forces(*forces, co_await simulation.forces());
        if (xyz && step % s.xyz_every == 0)
            write_frame(*xyz, particles, co_await simulation.places(), middle, s.dt * static_cast<double>(step));
    }
    if (xyz)
        xyz->commit();
    progress.sum_up();
}

} // namespace
} // namespace md

int main(int argc, char** argv) {
    // Even a complaint comes from a job, so that only one rank makes it.
    md::Settings settings;
    try {
        md::read_arguments(argc, argv, settings);
    } catch (const cellar::Error& error) {
        return run_main([&] { throw error; }, Options{.threads = 1});
    }
    if (settings.help)
        return run_main([] { std::fputs(md::usage, stdout); }, Options{.threads = 1});
    return run_main([&] { return md::simulate(settings); }, settings.job);
}
