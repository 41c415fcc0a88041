#include "engine/ppu/faults.h"

#include <csignal>
#include <mutex>

namespace cellar::ppu {
namespace {

// Signals belong to the process, so these cannot belong to a machine.
[[gnu::tls_model("initial-exec")]] thread_local FaultCatcher* active = nullptr;
std::array<struct sigaction, 2> earlier;

void on_fault(int signal, siginfo_t* info, void* context) {
    const u64 offset = active ? static_cast<const u8*>(info->si_addr) - active->core.space->memory : UINT64_MAX;
    if (offset < window_size + page_size && info->si_code > 0) {
        constexpr int write_bit = 2;
        FaultCatcher::fail(Pause::bad_access, offset,
                           static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_ERR] & write_bit);
    }
    const struct sigaction& next = earlier[signal == SIGBUS];
    if (next.sa_flags & SA_SIGINFO) {
        next.sa_sigaction(signal, info, context);
    } else if (next.sa_handler != SIG_DFL && next.sa_handler != SIG_IGN) {
        next.sa_handler(signal);
    } else {
        sigaction(signal, &next, nullptr);
        raise(signal);
    }
}

} // namespace

FaultCatcher::FaultCatcher(Core& core) : core(core) {
    static std::once_flag installed;
    std::call_once(installed, [] {
        // The signal stays unblocked, so that jumping out of the handler needs no system call.
        struct sigaction action{};
        action.sa_sigaction = on_fault;
        action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;
        sigaction(SIGSEGV, &action, earlier.data());
        sigaction(SIGBUS, &action, &earlier[1]);
    });
    active = this;
}

FaultCatcher::~FaultCatcher() { active = nullptr; }

void FaultCatcher::fail(Pause why, u64 address, bool writing) {
    active->core.pause = why;
    active->core.bad_address = address;
    active->core.bad_write = writing;
    siglongjmp(active->landing, 1);
}

} // namespace cellar::ppu
