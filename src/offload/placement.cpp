#include "offload/placement.h"

#if CELLAR_WITH_HWLOC
#include <hwloc.h>
#endif
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <fstream>
#include <map>

namespace cellar::offload::detail {

namespace {
/// A cpu_set_t has room for only 1,024.
using Mask = std::vector<cpu_set_t>;
constexpr int most_cpus = 8 * CPU_SETSIZE;
constexpr std::size_t mask_bytes = most_cpus / CHAR_BIT;
} // namespace

Cpus allowed_cpus() {
    Mask mask(most_cpus / CPU_SETSIZE);
    sched_getaffinity(0, mask_bytes, mask.data());
    Cpus cpus;
    for (int cpu = 0; cpu < most_cpus; ++cpu)
        if (CPU_ISSET_S(cpu, mask_bytes, mask.data()))
            cpus.push_back(cpu);
    return cpus;
}

void bind_thread(const Cpus& cpus) {
    Mask mask(most_cpus / CPU_SETSIZE);
    for (const int cpu : cpus)
        CPU_SET_S(cpu, mask_bytes, mask.data());
    if (!cpus.empty())
        sched_setaffinity(0, mask_bytes, mask.data());
}

std::vector<Cpus> cores_of(const Cpus& cpus) {
    std::map<int, int> core_of;
#if CELLAR_WITH_HWLOC
    if (hwloc_topology_t topology = nullptr; cpus.size() > 1 && hwloc_topology_init(&topology) == 0) {
        if (hwloc_topology_load(topology) == 0)
            for (hwloc_obj_t core = nullptr; (core = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_CORE, core));)
                for (int cpu = -1; (cpu = hwloc_bitmap_next(core->cpuset, cpu)) >= 0;)
                    core_of[cpu] = static_cast<int>(core->logical_index);
        hwloc_topology_destroy(topology);
    }
#endif
    std::map<int, Cpus> numbered;
    for (const int cpu : cpus)
        numbered[core_of.contains(cpu) ? core_of[cpu] : most_cpus + cpu].push_back(cpu);
    std::vector<Cpus> cores;
    cores.reserve(numbered.size());
    for (auto& [number, core] : numbered)
        cores.push_back(std::move(core));
    return cores;
}

std::vector<Cpus> place_workers(const std::vector<Cpus>& cores, int place, int sharers, int wanted, int cpu_quota) {
    const auto count = static_cast<int>(cores.size());
    const int first = count * place / sharers, own = count * (place + 1) / sharers - first;
    const int workers = wanted != 0 ? wanted : std::max(1, std::min(own, cpu_quota / sharers));
    // With cores to spare, pinning would put every such job on the same first few.
    if (workers != own || count < sharers)
        return std::vector<Cpus>(workers);
    return {cores.begin() + first, cores.begin() + first + own};
}

int cpu_quota() {
    std::int64_t time = 0, period = 0;
    std::ifstream("/sys/fs/cgroup/cpu.max") >> time >> period;
    return time > 0 && period > 0 ? static_cast<int>((time + period - 1) / period) : INT_MAX;
}

std::uint64_t memory_size() {
    std::uint64_t size = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    for (const char* file : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"})
        if (std::uint64_t limit = 0; std::ifstream(file) >> limit)
            size = std::min(size, limit);
    return std::min<std::uint64_t>(size, SIZE_MAX);
}

} // namespace cellar::offload::detail
