// Contexts, images, runs and callbacks.
#include "checks.h"

#include <signal.h>
#include <sys/time.h>

CHECK(exit) {
    struct job* job = prepare(0, exit_with, 9);
    unsigned id = 0;
    EXPECT(run(job, 0) == 0);
    EXPECT(job->info.stop_reason == SPE_EXIT && job->info.result.spe_exit_code == 9);
    EXPECT(job->info.spu_status == (0x2009 << 16 | SPE_SPU_STOPPED_BY_STOP));
    EXPECT(spe_out_mbox_read(job->spe, &id, 1) == 1 && id == (uintptr_t)job->spe);

    job->entry = SPE_DEFAULT_ENTRY;
    job->operand = 10;
    EXPECT(run(job, 0) == 0 && job->info.result.spe_exit_code == 10);
    EXPECT(spe_context_destroy(job->spe) == 0);
    EXPECT_ERROR(run(job, 0), ESRCH);
}

CHECK(user_registers) {
    struct job* job = prepare(0, halt, 0);
    unsigned registers[12] = {[1] = 77, [5] = exit_with, [9] = 5}, id = 0;
    EXPECT(spe_context_run(job->spe, &job->entry, SPE_RUN_USER_REGS, registers, NULL, &job->info) == 0);
    EXPECT(job->info.result.spe_exit_code == 5);
    EXPECT(spe_out_mbox_read(job->spe, &id, 1) == 1 && id == 77);
}

CHECK(entry_points) {
    spe_context_ptr_t spe = spe_context_create(0, NULL);
    volatile unsigned* code = spe_ls_area_get(spe);
    code[0x40] = 0x123, code[0x41] = 0x2203, code[0x80] = 0x2004;
    spe_stop_info_t info;
    unsigned entry = 0x100;
    EXPECT(spe_context_run(spe, &entry, 0, NULL, NULL, &info) == 0x123 && entry == 0x104);
    EXPECT(info.stop_reason == SPE_STOP_AND_SIGNAL && info.result.spe_signal_code == 0x123);
    EXPECT_ERROR(spe_context_run(spe, &entry, 0, NULL, NULL, &info), EFAULT);
    EXPECT(info.stop_reason == SPE_ISOLATION_ERROR && info.result.spe_isolation_error == 3);
    entry = 0x200;
    EXPECT(spe_context_run(spe, &entry, 0, NULL, NULL, &info) == 0 && info.result.spe_exit_code == 4);
    EXPECT_ERROR(spe_context_run(spe, NULL, 0, NULL, NULL, NULL), EINVAL);
}

static int triple(void* local_store, unsigned offset) {
    *(unsigned*)((char*)local_store + offset) *= 3;
    return 0;
}

static int refuse(void* local_store, unsigned offset) { return *(int*)((char*)local_store + offset); }

static struct job* stopped_before_call(void) {
    struct job* job = prepare(0, stop_and_call, 0);
    EXPECT(run(job, 0) == 1);
    return job;
}

CHECK(callbacks) {
    EXPECT_NULL(spe_callback_handler_query(0x10), ESRCH);
    EXPECT_ERROR(spe_callback_handler_register(triple, 0x10, SPE_CALLBACK_UPDATE), ESRCH);
    EXPECT_ERROR(spe_callback_handler_register(triple, 2, SPE_CALLBACK_NEW), EACCES);
    EXPECT_ERROR(spe_callback_handler_register(triple, 256, SPE_CALLBACK_NEW), EINVAL);
    EXPECT(spe_callback_handler_register(triple, 0x10, SPE_CALLBACK_NEW) == 0);
    EXPECT(spe_callback_handler_query(0x10) == triple);
    struct job* job = stopped_before_call();
    EXPECT(run(job, 0) == 0 && job->info.result.spe_exit_code == 21);
    EXPECT(run(stopped_before_call(), SPE_NO_CALLBACKS) == 0x2110);

    EXPECT(spe_callback_handler_register(refuse, 0x10, SPE_CALLBACK_UPDATE) == 0);
    job = stopped_before_call();
    EXPECT_ERROR(run(job, 0), EFAULT);
    EXPECT(job->info.stop_reason == SPE_CALLBACK_ERROR && job->info.result.spe_callback_error == 7);
    EXPECT(spe_callback_handler_deregister(0x10) == 0);
    EXPECT_ERROR(spe_callback_handler_deregister(0x10), ESRCH);
}

CHECK(missing_callback) {
    struct job* job = stopped_before_call();
    EXPECT(run(job, 0) == -1 && job->info.stop_reason == SPE_CALLBACK_ERROR);
}

static void ignore(int signal) { (void)signal; }

CHECK(interruption) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 5000}, {0, 5000}}, NULL);
    struct job* job = prepare(0, echo, 0);
    EXPECT_ERROR(run(job, 0), EINTR);
    EXPECT(job->info.stop_reason == SPE_RUNTIME_FATAL && job->info.result.spe_runtime_fatal == EINTR);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    send_word(job, 0);
    EXPECT(run(job, 0) == 0);
}

CHECK(many_contexts) {
    enum { count = 40 };
    static unsigned counter[32] __attribute__((aligned(128)));
    struct job* jobs[count];
    for (int n = 0; n < count; ++n)
        jobs[n] = start(prepare(0, n % 2 ? echo_interrupt : increment, (uintptr_t)counter));
    for (int n = count - 1; n > 0; n -= 2) {
        send_word(jobs[n], n);
        EXPECT(receive_word(jobs[n]) == n + 1U);
        send_word(jobs[n], 0);
        __sync_fetch_and_add(counter, 1);
    }
    for (int n = 0; n < count; ++n)
        EXPECT(finish(jobs[n]) == 0);
    EXPECT(counter[0] == count / 2 * 1001);
}

/// More than there is room to map at once.
CHECK(contexts_are_freed) {
    for (int n = 0; n < 1100; ++n)
        EXPECT(spe_context_destroy(spe_context_create(0, NULL)) == 0);
}

CHECK(destroy_while_running) {
    struct job* job = start(prepare(SPE_MAP_PS, add_to_buffer, 0));
    volatile spe_spu_control_area_t* control = spe_ps_area_get(job->spe, SPE_CONTROL_AREA);
    receive_word(job);
    EXPECT(spe_context_destroy(job->spe) == 0);
    control->SPU_In_Mbox = 1;
    pthread_join(job->thread, NULL);
    EXPECT(job->result == 0);
}

CHECK(affinity) {
    spe_gang_context_ptr_t gang = spe_gang_context_create(0), other = spe_gang_context_create(0);
    spe_context_ptr_t middle = spe_context_create_affinity(SPE_AFFINITY_MEMORY, NULL, gang);
    EXPECT_NULL(spe_context_create_affinity(SPE_AFFINITY_MEMORY, NULL, gang), EEXIST);
    EXPECT_NULL(spe_context_create_affinity(0, middle, other), EINVAL);
    EXPECT(spe_context_create_affinity(0, middle, gang));
    spe_context_ptr_t last = spe_context_create_affinity(0, middle, gang);
    EXPECT_NULL(spe_context_create_affinity(0, middle, gang), EEXIST);
    for (int n = 3; n < 8; ++n)
        EXPECT(last = spe_context_create_affinity(0, last, gang));
    EXPECT_NULL(spe_context_create_affinity(0, last, gang), EEXIST);

    *(volatile unsigned*)spe_ls_area_get(last) = 0x2000;
    EXPECT(spe_context_run(last, &(unsigned){0}, 0, NULL, NULL, NULL) == 0);
    EXPECT_NULL(spe_context_create_affinity(0, last, gang), EBUSY);
    EXPECT(spe_gang_context_destroy(other) == 0);
    EXPECT_NULL(spe_context_create(0, other), ESRCH);
}

CHECK(bad_images) {
    EXPECT_NULL(spe_image_open("/nonexistent"), ENOENT);
    EXPECT_NULL(spe_image_open("/etc/passwd"), EACCES);
    EXPECT_NULL(spe_image_open("/bin/sh"), EINVAL);
    spe_context_ptr_t spe = spe_context_create(0, NULL);
    static char zeroes[100];
    EXPECT_ERROR(spe_program_load(spe, &(spe_program_handle_t){.elf_image = zeroes}), ENOEXEC);
    EXPECT_ERROR(spe_program_load(spe, &(spe_program_handle_t){.elf_image = (void*)16}), EFAULT);
}

CHECK(cpu_info) {
    const int nodes = spe_cpu_info_get(SPE_COUNT_PHYSICAL_CPU_NODES, -1);
    printf("%d nodes, %d SPEs, %d in the last\n", nodes, spe_cpu_info_get(SPE_COUNT_PHYSICAL_SPES, -1),
           spe_cpu_info_get(SPE_COUNT_USABLE_SPES, nodes - 1));
    EXPECT_ERROR(spe_cpu_info_get(SPE_COUNT_USABLE_SPES, nodes), EINVAL);
}
