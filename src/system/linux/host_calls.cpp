// The process's identity and limits, and facts about the computer.
#include "system/linux/kernel.h"

#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>

#include <climits>

namespace cellar::os {
namespace {

/// The C library gives each thread a stack of the limit's size, and all must fit in the window.
constexpr rlim_t largest_thread_stack = 64 << 20;
/// The most memory that a program is told of, since it can use no more.
constexpr u64 most_memory = u64{3} << 30;

void uname(Thread& thread, u64 address) {
    utsname names{};
    ::uname(&names);
    std::strncpy(names.machine, "ppc64", sizeof names.machine);
    Fields(thread, address).put_bytes(&names, sizeof names);
}

void system_information(Thread& thread, u64 address) {
    struct sysinfo host{};
    sysinfo(&host);
    const auto bytes = [&](u64 units) { return std::min(units * host.mem_unit, most_memory); };
    Fields(thread, address)
        .put_words(host.uptime, host.loads[0], host.loads[1], host.loads[2], bytes(host.totalram), bytes(host.freeram),
                   0, 0, 0, 0)
        .put<u16>(host.procs)
        .put_words(0, 0)
        .put<u32>(1);
}

/// Returns the limit before.
rlimit exchange_limit(Thread& thread, int resource, const std::optional<rlimit>& wanted) {
    Kernel& kernel = kernel_of(thread);
    const bool kept_here = resource == RLIMIT_STACK || resource == RLIMIT_AS || resource == RLIMIT_DATA;
    rlimit before{};
    checked(syscall(SYS_prlimit64, 0, resource, wanted && !kept_here ? &*wanted : nullptr, &before));
    if (!kept_here)
        return before;
    if (resource == RLIMIT_STACK && before.rlim_cur != RLIM_INFINITY)
        before.rlim_cur = std::min(before.rlim_cur, largest_thread_stack);
    if (wanted && wanted->rlim_cur > wanted->rlim_max)
        throw Failure{EINVAL};
    const std::lock_guard lock(kernel.mutex);
    rlimit& kept = kernel.limits.try_emplace(resource, before).first->second;
    return std::exchange(kept, wanted.value_or(kept));
}

void change_limit(Thread& thread, int process, int resource, u64 wanted, u64 before) {
    if (process != 0 && process != getpid())
        throw Failure{EPERM};
    Fields fields(thread, wanted);
    const rlimit old = exchange_limit(
        thread, resource, wanted ? std::optional(rlimit{fields.take<u64>(), fields.take<u64>()}) : std::nullopt);
    if (before)
        Fields(thread, before).put<u64>(old.rlim_cur, old.rlim_max);
}

void get_limit(Thread& thread, int resource, u64 address) {
    const rlimit limit = exchange_limit(thread, resource, {});
    const u64 infinity = thread.wide() ? RLIM_INFINITY : UINT32_MAX;
    Fields(thread, address).put_words(std::min(limit.rlim_cur, infinity), std::min(limit.rlim_max, infinity));
}

void set_limit(Thread& thread, int resource, u64 address) {
    Fields fields(thread, address);
    const auto take = [&] {
        const u64 value = fields.take_word();
        return !thread.wide() && value == UINT32_MAX ? RLIM_INFINITY : value;
    };
    exchange_limit(thread, resource, rlimit{take(), take()});
}

i64 get_groups(Thread& thread, u32 room, u64 address) {
    std::vector<gid_t> groups(std::min<u32>(room, NGROUPS_MAX));
    const int count = checked(getgroups(static_cast<int>(groups.size()), groups.data()));
    Fields fields(thread, address);
    for (int n = 0; room && n < count; ++n)
        fields.put<u32>(groups[n]);
    return count;
}

template <auto ask>
void get_three_ids(Thread& thread, u64 real, u64 effective, u64 saved) {
    std::array<u32, 3> ids{};
    ask(&ids[0], &ids[1], &ids[2]);
    for (unsigned n = 0; const u64 address : {real, effective, saved})
        thread.memory.store(address, ids[n++]);
}

i64 get_random(Thread& thread, u64 address, u64 size, u32 flags) {
    AddressSpace::Buffer buffer = thread.memory.for_writing(address, size);
    const i64 filled = checked(getrandom(buffer.bytes().data(), size, flags));
    buffer.commit(filled);
    return filled;
}

/// A thread's name, and the modes of the PPE's that have one setting here.
i64 control_process(Thread& thread, int option, u64 argument) {
    switch (option) {
    case PR_SET_NAME:
        thread.name = thread.memory.string(argument).substr(0, 15);
        return 0;
    case PR_GET_NAME:
        Fields(thread, argument).put_bytes(thread.name.c_str(), thread.name.size() + 1);
        return 0;
    case PR_GET_FPEXC:
        thread.memory.store<u32>(argument, PR_FP_EXC_DISABLED);
        return 0;
    case PR_SET_FPEXC:
        return argument == PR_FP_EXC_DISABLED ? 0 : -EINVAL;
    default:
        return -EINVAL;
    }
}

} // namespace

void add_host_calls(Calls& calls) {
    calls.add("uname", uname);
    calls.add("sysinfo", system_information);
    calls.add("getrandom", get_random);
    calls.add("prctl", control_process);
    calls.add("prlimit64", change_limit);
    calls.add("getrlimit ugetrlimit", get_limit);
    calls.add("setrlimit", set_limit);
    calls.forward<int, int>("getpriority", SYS_getpriority);
    calls.forward<int, int, int>("setpriority", SYS_setpriority);

    calls.forward<>("getpid", SYS_getpid);
    calls.forward<>("getppid", SYS_getppid);
    calls.forward<>("getpgrp", SYS_getpgrp);
    calls.forward<int>("getpgid", SYS_getpgid);
    calls.forward<int, int>("setpgid", SYS_setpgid);
    calls.forward<int>("getsid", SYS_getsid);
    calls.forward<>("setsid", SYS_setsid);
    calls.forward<>("getuid", SYS_getuid);
    calls.forward<>("geteuid", SYS_geteuid);
    calls.forward<>("getgid", SYS_getgid);
    calls.forward<>("getegid", SYS_getegid);
    calls.add("getresuid", get_three_ids<getresuid>);
    calls.add("getresgid", get_three_ids<getresgid>);
    calls.add("getgroups", get_groups);
}

} // namespace cellar::os
