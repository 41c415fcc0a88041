#include "check.h"

#include <altivec.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <ucontext.h>

static volatile int handled;
static siginfo_t seen;
static void* volatile handler_stack;
static sigjmp_buf escape;
static int ends[2];

static void count(int number) {
    handled += number > 0;
    __asm__ volatile("vspltisw 0,0; vspltisw 1,0; vspltisw 2,0; vspltisw 3,0; fsub 0,0,0; fmr 1,0; fmr 2,0; mtctr %0"
                     :
                     : "r"(0)
                     : "v0", "v1", "v2", "v3", "f0", "f1", "f2", "ctr");
}

static void note(int number, siginfo_t* info, void* context) {
    seen = *info;
    handler_stack = context;
    count(number);
}

static void handle(int number, void (*handler)(int, siginfo_t*, void*), int flags) {
    CHECK(sigaction(number, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags}, NULL) == 0);
}

static void ring(int microseconds, int interval) {
    setitimer(ITIMER_REAL, &(struct itimerval){{0, interval}, {0, microseconds}}, NULL);
}

static void check_masks(void) {
    sigset_t set, pending, none;
    sigemptyset(&none);
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    sigaddset(&set, SIGRTMIN + 3);
    signal(SIGUSR1, count);
    handle(SIGRTMIN + 3, note, 0);
    sigprocmask(SIG_BLOCK, &set, NULL);
    for (int n = 0; n < 2; ++n) {
        raise(SIGUSR1);
        sigqueue(getpid(), SIGRTMIN + 3, (union sigval){.sival_int = 70 + n});
    }
    CHECK(handled == 0 && sigpending(&pending) == 0 && sigismember(&pending, SIGRTMIN + 3));
    FAILS(sigsuspend(&none), EINTR);
    sigprocmask(SIG_UNBLOCK, &set, &pending);
    CHECK(sigismember(&pending, SIGUSR1) && sigismember(&pending, SIGRTMIN + 3));
    CHECK(handled == 3 && seen.si_code == SI_QUEUE && seen.si_value.sival_int == 71 && seen.si_pid == getpid());

    sigprocmask(SIG_BLOCK, &set, NULL);
    FAILS(sigtimedwait(&set, NULL, &(struct timespec){0, 1000000}), EAGAIN);
    kill(getpid(), SIGUSR1);
    CHECK(sigwaitinfo(&set, &seen) == SIGUSR1 && handled == 3);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    FAILS(sigaction(SIGKILL, &(struct sigaction){.sa_handler = count}, NULL), EINVAL);
}

static void mend(int number, siginfo_t* info, void* context) {
    note(number, info, context);
    mprotect((void*)((uintptr_t)info->si_addr & -4096), 4096, PROT_READ | PROT_WRITE);
}

static void skip(int number, siginfo_t* info, void* context) {
    note(number, info, context);
#ifdef __powerpc64__
    ((ucontext_t*)context)->uc_mcontext.gp_regs[PT_NIP] += 4;
#else
    ((ucontext_t*)context)->uc_mcontext.uc_regs->gregs[PT_NIP] += 4;
#endif
}

static void leave(int number, siginfo_t* info, void* context) {
    note(number, info, context);
    siglongjmp(escape, 1);
}

static int recurse(volatile char* outer) {
    volatile char block[4000];
    block[0] = *outer;
    return *outer ? recurse(block) + block[1] : 0;
}

static void check_faults(void) {
    volatile int* guarded = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    handle(SIGSEGV, mend, 0);
    guarded[3] = 5;
    CHECK(guarded[3] == 5 && seen.si_addr == &guarded[3] && seen.si_code == SEGV_ACCERR);
    handle(SIGILL, skip, 0);
    __asm__ volatile(".long 0" ::: "memory");
    CHECK(seen.si_signo == SIGILL);

    static char spare[65536];
    CHECK(sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, NULL) == 0);
    handle(SIGSEGV, leave, SA_ONSTACK);
    if (!sigsetjmp(escape, 1))
        recurse(&(char){1});
    CHECK(seen.si_signo == SIGSEGV && (size_t)((char*)handler_stack - spare) < sizeof spare);
}

static void check_registers_survive(void) {
    signal(SIGALRM, count);
    handled = 0;
    ring(100, 100);
    double total = 0;
    vector int sums = {0, 1, 2, 3};
    int passes = 0;
    for (; handled < 5; ++passes, total += 1)
        sums = vec_add(sums, vec_splats(1));
    ring(0, 0);
    CHECK(total == passes && sums[0] == passes && sums[3] == passes + 3);
}

static void feed(int number) { write(ends[1], &number, 1); }

static void check_interruptions(void) {
    char byte = 0;
    pipe(ends);
    handle(SIGALRM, note, 0);
    ring(2000, 2000);
    FAILS(read(ends[0], &byte, 1), EINTR);
    struct timespec left = {0};
    FAILS(nanosleep(&(struct timespec){100, 0}, &left), EINTR);
    CHECK(left.tv_sec > 90 && left.tv_sec < 100);
    ring(0, 0);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = feed, .sa_flags = SA_RESTART}, NULL);
    ring(2000, 0);
    CHECK(read(ends[0], &byte, 1) == 1);

    handle(SIGPIPE, note, 0);
    close(ends[0]);
    FAILS(write(ends[1], "x", 1), EPIPE);
    CHECK(seen.si_signo == SIGPIPE);
}

int main(void) {
    check_masks();
    check_faults();
    check_registers_survive();
    check_interruptions();
    return 0;
}
