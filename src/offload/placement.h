// How much of a machine a process may use.
#pragma once

#include <cstdint>
#include <vector>

namespace cellar::offload::detail {

/// The kernel's numbers for some hardware threads, in order.
using Cpus = std::vector<int>;

/// The calling thread's affinity.
Cpus allowed_cpus();
void bind_thread(const Cpus& cpus);

/// Those CPUs by core, with cores that share a cache or a socket next to each other.
std::vector<Cpus> cores_of(const Cpus& cpus);

/// Gives each worker of a process its CPUs, or none to leave it to the kernel. The process is number `place` of
/// `sharers` that were given these cores. `wanted` is the user's count of workers, or 0.
std::vector<Cpus> place_workers(const std::vector<Cpus>& cores, int place, int sharers, int wanted, int cpu_quota);

/// The machine's, or the control group's if that has less.
int cpu_quota();
std::uint64_t memory_size();

} // namespace cellar::offload::detail
