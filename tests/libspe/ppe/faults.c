// What a program learns when its SPE breaks a rule.
#include "checks.h"

#include <signal.h>

static char bytes[32] __attribute__((aligned(16)));

static const struct fault {
    enum order order;
    const char* address;
    int signal;
    unsigned reason;
    int result;
} faults[] = {
    {get_from, bytes + 4, SIGBUS, SPE_RUNTIME_EXCEPTION, SPE_DMA_ALIGNMENT},
    {get_from, NULL, SIGSEGV, SPE_RUNTIME_EXCEPTION, SPE_DMA_STORAGE},
    {bad_command, bytes, SIGBUS, SPE_RUNTIME_EXCEPTION, SPE_INVALID_DMA},
    {bad_instruction, NULL, SIGILL, SPE_RUNTIME_ERROR, SPE_SPU_INVALID_INSTR},
    {bad_channel, NULL, SIGILL, SPE_RUNTIME_ERROR, SPE_SPU_INVALID_CHANNEL},
    {halt, NULL, 0, SPE_RUNTIME_ERROR, SPE_SPU_HALT},
};
enum { fault_count = sizeof faults / sizeof *faults };

static volatile int caught;
static void catch_signal(int signal) { caught = signal; }

CHECK(faults_as_events) {
    for (const struct fault* fault = faults; fault < faults + fault_count; ++fault) {
        struct job* job = prepare(SPE_EVENTS_ENABLE, fault->order, (uintptr_t)fault->address);
        EXPECT_ERROR(run(job, 0), EFAULT);
        EXPECT(job->info.stop_reason == fault->reason && job->info.result.spe_runtime_error == fault->result);
    }
}

CHECK(faults_as_signals) {
    for (const struct fault* fault = faults; fault < faults + fault_count && fault->signal; ++fault) {
        signal(fault->signal, catch_signal);
        caught = 0;
        struct job* job = prepare(0, fault->order, (uintptr_t)fault->address);
        EXPECT(run(job, 0) == -1 && caught == fault->signal && job->info.stop_reason == SPE_RUNTIME_FATAL);
    }
}

CHECK(misaligned) { run(prepare(0, get_from, (uintptr_t)(bytes + 4)), 0); }

CHECK(breakpoint) { run(prepare(0, breakpoint, 0), 0); }

CHECK(bad_string) { run(prepare(0, print_bad_string, 0), 0); }

CHECK(endless) { run(prepare(0, count_up, 0), 0); }
