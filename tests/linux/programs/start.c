/* What a program finds when it starts. */
#include "check.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>

static __thread int own = 42;
static char zeroes[100000];

static int has_line(const char* path, const char* text) {
    char line[512];
    int found = 0;
    FILE* file = fopen(path, "r");
    while (file && fgets(line, sizeof line, file))
        found |= strstr(line, text) != NULL;
    return found;
}

static void check_machine(void) {
    CHECK(getauxval(AT_HWCAP) & PPC_FEATURE_CELL_BE);
    CHECK(getauxval(AT_HWCAP) & PPC_FEATURE_HAS_ALTIVEC);
    CHECK(!strcmp((const char*)getauxval(AT_PLATFORM), "ppc-cell-be"));
    CHECK(getauxval(AT_DCACHEBSIZE) == 128 && getpagesize() == 4096);
    CHECK(has_line("/proc/cpuinfo", "Cell Broadband Engine") && has_line("/proc/cpuinfo", "timebase\t: 79800000"));
    struct utsname names;
    CHECK(uname(&names) == 0 && !strcmp(names.machine, "ppc64") && !strcmp(names.sysname, "Linux"));
    cpu_set_t set;
    CHECK(sched_getaffinity(0, sizeof set, &set) == 0 && CPU_COUNT(&set) == 2 && get_nprocs() == 2);
    CHECK(sched_setaffinity(0, sizeof set, &set) == 0);
    struct sysinfo facts;
    CHECK(sysinfo(&facts) == 0 && facts.mem_unit == 1 && facts.totalram > 1 << 20);
}

static void check_limits(void) {
    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_NOFILE, &limit) == 0);
    limit.rlim_cur = 300;
    CHECK(setrlimit(RLIMIT_NOFILE, &limit) == 0 && sysconf(_SC_OPEN_MAX) == 300);
    pthread_attr_t attributes;
    void* stack = NULL;
    size_t size = 0;
    CHECK(pthread_getattr_np(pthread_self(), &attributes) == 0);
    pthread_attr_getstack(&attributes, &stack, &size);
    CHECK((uintptr_t)&limit - (uintptr_t)stack < size);
}

int main(int argc, char** argv) {
    CHECK(argc == 3 && !strcmp(argv[1], "--one") && !strcmp(argv[2], "") && !argv[3]);
    CHECK(getenv("PATH") && own == 42 && !memchr(zeroes, 1, sizeof zeroes));
    char path[4096] = "";
    CHECK(readlink("/proc/self/exe", path, sizeof path) > 0 && strstr(path, "/start"));
    check_machine();
    check_limits();
    if (getauxval(AT_BASE)) {
        double (*root)(double) = (double (*)(double))dlsym(dlopen("libm.so.6", RTLD_NOW), "cbrt");
        CHECK(root && root(8) == 2);
    }
    return 0;
}
