#include "check.h"

#include <signal.h>
#include <sys/platform/ppc.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void check_time_base(void) {
    const double before = now();
    const uint64_t start = __ppc_get_timebase();
    CHECK(usleep(20000) == 0);
    const double ticked = (double)(__ppc_get_timebase() - start) / 79.8e6;
    CHECK(ticked >= 0.02 && ticked <= now() - before + 1e-6);
}

static void check_timers(void) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR2);
    sigprocmask(SIG_BLOCK, &set, NULL);
    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR2, .sigev_value.sival_int = 17};
    CHECK(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    const double start = now();
    struct itimerspec setting = {{0, 2000000}, {0, 2000000}};
    CHECK(timer_settime(timer, 0, &setting, NULL) == 0);
    siginfo_t info;
    for (int n = 0; n < 3; ++n)
        CHECK(sigwaitinfo(&set, &info) == SIGUSR2 && info.si_code == SI_TIMER && info.si_value.sival_int == 17);
    CHECK(now() - start >= 0.006);
    CHECK(timer_gettime(timer, &setting) == 0 && setting.it_interval.tv_nsec == 2000000 && timer_delete(timer) == 0);
    CHECK(alarm(100) == 0 && alarm(0) == 100);
}

int main(void) {
    struct timeval date;
    CHECK(gettimeofday(&date, NULL) == 0 && date.tv_sec > 1000000000 && labs(time(NULL) - date.tv_sec) < 60);
    FAILS(nanosleep(&(struct timespec){0, 1000000000}, NULL), EINVAL);
    FAILS(clock_gettime(1000, &(struct timespec){0}), EINVAL);
    struct rusage usage;
    CHECK(clock() > 0 && getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_utime.tv_usec < 1000000);
    check_time_base();
    check_timers();
    return 0;
}
