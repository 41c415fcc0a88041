// The PPE's side of the demo: shares the picture's rows among all SPEs, and prints them in order.
//
//   spu-gcc -O3 rows.c -lsync -o rows && ppu-embedspu rows rows rows.o && ppu-gcc cell.c rows.o -lspe2 -o cell
//   cellar run cell [colour]
#include "job.h"

#include <libspe2.h>
#include <pthread.h>
#include <stdio.h>

extern spe_program_handle_t rows;

static struct Job job;

static void* run_spe(void* failure) {
    spe_context_ptr_t spe = spe_context_create(0, NULL);
    unsigned entry = SPE_DEFAULT_ENTRY;
    const int failed = !spe || spe_program_load(spe, &rows) || spe_context_run(spe, &entry, 0, &job, NULL, NULL) ||
                       spe_context_destroy(spe);
    return failed ? failure : NULL;
}

int main(int argc, char** argv) {
    enum { most_spes = 16 };
    const int usable = spe_cpu_info_get(SPE_COUNT_USABLE_SPES, -1), count = usable < most_spes ? usable : most_spes;
    pthread_t threads[most_spes];
    for (int n = 0; n < count; ++n)
        pthread_create(&threads[n], NULL, run_spe, (void*)argv);
    for (int n = 0; n < count; ++n) {
        void* failure = NULL;
        pthread_join(threads[n], &failure);
        if (failure) {
            fputs("An SPE has failed.\n", stderr);
            return 1;
        }
    }
    for (int row = 0; row < row_count; ++row)
        print_row(job.picture[row], argc > 1);
    return ferror(stdout) != 0;
}
