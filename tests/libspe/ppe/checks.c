#include "checks.h"

#include <dlfcn.h>

const char* servant_path;

struct job* prepare(unsigned flags, enum order order, uintptr_t operand) {
    struct job* job = malloc(sizeof *job);
    *job = (struct job){.spe = spe_context_create(flags, NULL), order, operand, SPE_DEFAULT_ENTRY};
    spe_program_handle_t* image = spe_image_open(servant_path);
    EXPECT(job->spe && image);
    EXPECT(spe_program_load(job->spe, image) == 0);
    EXPECT(spe_image_close(image) == 0);
    return job;
}

int run(struct job* job, unsigned flags) {
    return job->result =
               spe_context_run(job->spe, &job->entry, flags, (void*)job->order, (void*)job->operand, &job->info);
}

static void* run_thread(void* job) {
    run(job, 0);
    return NULL;
}

struct job* start(struct job* job) {
    EXPECT(pthread_create(&job->thread, NULL, run_thread, job) == 0);
    return job;
}

int finish(struct job* job) {
    pthread_join(job->thread, NULL);
    EXPECT(job->result == 0 && job->info.stop_reason == SPE_EXIT);
    EXPECT(spe_context_destroy(job->spe) == 0);
    return job->info.result.spe_exit_code;
}

void send_word(struct job* job, unsigned word) {
    EXPECT(spe_in_mbox_write(job->spe, &word, 1, SPE_MBOX_ALL_BLOCKING) == 1);
}

unsigned receive_word(struct job* job) {
    unsigned word = 0;
    EXPECT(spe_out_intr_mbox_read(job->spe, &word, 1, SPE_MBOX_ANY_BLOCKING) == 1);
    return word;
}

int main(int count, char** arguments) {
    EXPECT(count == 3);
    servant_path = arguments[1];
    char name[100];
    snprintf(name, sizeof name, "check_%s", arguments[2]);
    void (*check)(void) = (void (*)(void))dlsym(RTLD_DEFAULT, name);
    EXPECT(check);
    check();
}
