// Prints the seconds that one measurement takes.
//
//   driver WORKER calls|mapped TRIPS        mailbox round trips
//   driver WORKER work SPES ROUNDS STEPS    rounds of so many steps in all, each ending at a barrier
#include "../spe/job.h"

#include <cbe_mfc.h>
#include <libspe2.h>

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { most_spes = 16 };

static struct job job;
static unsigned barrier[32] __attribute__((aligned(128)));

static void require(int condition, const char* what) {
    if (!condition) {
        perror(what);
        exit(1);
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void* run(void* spe) {
    unsigned entry = SPE_DEFAULT_ENTRY;
    require(spe_context_run(spe, &entry, 0, &job, NULL, NULL) == 0, "spe_context_run");
    return NULL;
}

static unsigned ask_by_calls(spe_context_ptr_t spe, unsigned word) {
    spe_in_mbox_write(spe, &word, 1, SPE_MBOX_ALL_BLOCKING);
    while (spe_out_mbox_status(spe) == 0) {
    }
    spe_out_mbox_read(spe, &word, 1);
    return word;
}

static unsigned ask_mapped(spe_spu_control_area_t* control, unsigned word) {
    _spe_in_mbox_write(control, word);
    return _spe_out_mbox_read(control);
}

static void exchange_words(spe_context_ptr_t spe, int mapped, unsigned trips) {
    spe_spu_control_area_t* control = mapped ? spe_ps_area_get(spe, SPE_CONTROL_AREA) : NULL;
    for (unsigned word = 1; word <= trips; ++word)
        require((mapped ? ask_mapped(control, word) : ask_by_calls(spe, word)) == word + 1, "a wrong answer");
    spe_in_mbox_write(spe, &(unsigned){0}, 1, SPE_MBOX_ALL_BLOCKING);
}

int main(int count, char** arguments) {
    const int working = count == 6 && strcmp(arguments[2], "work") == 0;
    const int spes = working ? atoi(arguments[3]) : 1;
    errno = EINVAL;
    require((working || count == 4) && spes >= 1 && spes <= most_spes, "the arguments");
    if (working)
        job = (struct job){atoi(arguments[4]), atoi(arguments[5]) / spes, spes, (uintptr_t)barrier};
    spe_program_handle_t* worker = spe_image_open(arguments[1]);
    require(worker != NULL, arguments[1]);

    const double start = now();
    pthread_t threads[most_spes];
    for (int n = 0; n < spes; ++n) {
        spe_context_ptr_t spe = spe_context_create(SPE_MAP_PS, NULL);
        require(spe && spe_program_load(spe, worker) == 0, "loading an SPE");
        require(pthread_create(&threads[n], NULL, run, spe) == 0, "pthread_create");
        if (!working)
            exchange_words(spe, strcmp(arguments[2], "mapped") == 0, atoi(arguments[3]));
    }
    for (int n = 0; n < spes; ++n)
        pthread_join(threads[n], NULL);
    printf("%f\n", now() - start);
}
