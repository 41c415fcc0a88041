// Mailboxes, signals, proxy DMA and events, through libspe2's functions.
#include "checks.h"

#include <signal.h>
#include <unistd.h>

CHECK(mailboxes) {
    struct job* job = prepare(0, echo_interrupt, 0);
    unsigned words[] = {1, 2, 3, 4, 5, 6}, answers[6] = {0};
    EXPECT(spe_in_mbox_status(job->spe) == 4);
    EXPECT(spe_in_mbox_write(job->spe, words, 3, SPE_MBOX_ANY_NONBLOCKING) == 3);
    EXPECT(spe_in_mbox_write(job->spe, words + 3, 3, SPE_MBOX_ANY_BLOCKING) == 1);
    EXPECT(spe_in_mbox_write(job->spe, words, 1, SPE_MBOX_ANY_NONBLOCKING) == 0);
    EXPECT(spe_out_intr_mbox_read(job->spe, answers, 1, SPE_MBOX_ANY_NONBLOCKING) == 0);
    EXPECT_ERROR(spe_in_mbox_write(job->spe, words, 1, 0), EINVAL);
    start(job);
    EXPECT(spe_in_mbox_write(job->spe, words + 4, 2, SPE_MBOX_ALL_BLOCKING) == 2);
    EXPECT(spe_out_intr_mbox_status(job->spe) == 1);
    EXPECT(spe_out_intr_mbox_read(job->spe, answers, 6, SPE_MBOX_ALL_BLOCKING) == 6);
    for (int n = 0; n < 6; ++n)
        EXPECT(answers[n] == words[n] + 1);
    send_word(job, 0);
    EXPECT(finish(job) == 0);
}

static struct job* waiting_job;
static void start_waiting_job(int signal) {
    (void)signal;
    start(waiting_job);
}

// The fifth word does not fit until the handler has started the SPE.
CHECK(signal_in_mailbox_write) {
    unsigned words[] = {1, 2, 3, 4, 5}, answers[5];
    waiting_job = prepare(0, echo_interrupt, 0);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = start_waiting_job, .sa_flags = SA_RESTART}, NULL);
    ualarm(50000, 0);
    EXPECT(spe_in_mbox_write(waiting_job->spe, words, 5, SPE_MBOX_ALL_BLOCKING) == 5);
    EXPECT(spe_out_intr_mbox_read(waiting_job->spe, answers, 5, SPE_MBOX_ALL_BLOCKING) == 5 && answers[4] == 6);
    send_word(waiting_job, 0);
    EXPECT(finish(waiting_job) == 0);
}

CHECK(polling) {
    struct job* job = start(prepare(0, echo, 0));
    for (unsigned n = 1, answer; n < 2000; ++n) {
        send_word(job, n);
        while (n % 2 && spe_out_mbox_status(job->spe) == 0) {
        }
        while (spe_out_mbox_read(job->spe, &answer, 1) == 0) {
        }
        EXPECT(answer == n + 1);
    }
    send_word(job, 0);
    EXPECT(finish(job) == 0);
}

static void* receive_many(void* job) {
    uintptr_t sum = 0;
    for (int n = 0; n < 10; ++n) {
        unsigned word = 0;
        while (spe_out_intr_mbox_read(((struct job*)job)->spe, &word, 1, SPE_MBOX_ANY_NONBLOCKING) == 0) {
        }
        sum += word + receive_word(job);
    }
    return (void*)sum;
}

CHECK(many_readers) {
    enum { count = 16 };
    struct job* job = start(prepare(0, echo_interrupt, 0));
    pthread_t threads[count];
    for (int n = 0; n < count; ++n)
        pthread_create(&threads[n], NULL, receive_many, job);
    uintptr_t owed = 0;
    for (unsigned word = 1; word <= count * 20; ++word) {
        send_word(job, word);
        owed += word + 1;
    }
    for (int n = 0; n < count; ++n) {
        void* sum = NULL;
        pthread_join(threads[n], &sum);
        owed -= (uintptr_t)sum;
    }
    EXPECT(owed == 0);
}

CHECK(signals) {
    struct job* job = start(prepare(SPE_CFG_SIGNOTIFY2_OR, report_signals, 0));
    for (unsigned word = 1; word <= 2; ++word) {
        EXPECT(spe_signal_write(job->spe, SPE_SIG_NOTIFY_REG_1, word) == 0);
        EXPECT(spe_signal_write(job->spe, SPE_SIG_NOTIFY_REG_2, word) == 0);
    }
    EXPECT_ERROR(spe_signal_write(job->spe, 3, 0), EINVAL);
    send_word(job, 0);
    EXPECT(receive_word(job) == 2);
    EXPECT(receive_word(job) == 3);
}

CHECK(proxy_dma) {
    static unsigned words[buffer_words] __attribute__((aligned(16))) = {[5] = 50};
    struct job* job = start(prepare(0, add_to_buffer, 0));
    const unsigned buffer = receive_word(job);
    unsigned status = 0;
    EXPECT(spe_mfcio_get(job->spe, buffer, words, sizeof words, 3, 0, 0) == 0);
    EXPECT(spe_mfcio_tag_status_read(job->spe, 0, SPE_TAG_ALL, &status) == 0 && status == 1 << 3);
    send_word(job, 2);
    pthread_join(job->thread, NULL);
    EXPECT(spe_mfcio_putf(job->spe, buffer, words, sizeof words, 4, 0, 0) == 0);
    EXPECT(spe_mfcio_tag_status_read(job->spe, 1 << 4, SPE_TAG_ANY, &status) == 0 && status == 1 << 4);
    EXPECT(words[4] == 2 && words[5] == 52);
    EXPECT(spe_mssync_start(job->spe) == 0 && spe_mssync_status(job->spe) == 0);
}

CHECK(bad_proxy_dma) {
    static char bytes[32] __attribute__((aligned(16)));
    spe_context_ptr_t spe = spe_context_create(0, NULL);
    EXPECT_ERROR(spe_mfcio_get(spe, 0, bytes + 4, 16, 0, 0, 0), EINVAL);
    EXPECT_ERROR(spe_mfcio_put(spe, 0, NULL, 16, 0, 0, 0), EFAULT);
}

static spe_event_handler_ptr_t listen_to(struct job* job, unsigned events) {
    spe_event_handler_ptr_t handler = spe_event_handler_create();
    EXPECT(spe_event_handler_register(handler, &(spe_event_unit_t){events, job->spe, {.u64 = 0x123456789}}) == 0);
    return handler;
}

/// Gives 0 if none comes.
static unsigned next_event(spe_event_handler_ptr_t handler, struct job* job, int milliseconds) {
    spe_event_unit_t unit = {0};
    const int count = spe_event_wait(handler, &unit, 1, milliseconds);
    EXPECT(count == 0 || (count == 1 && unit.spe == job->spe && unit.data.u64 == 0x123456789));
    return unit.events;
}

CHECK(events) {
    struct job* job = start(prepare(SPE_EVENTS_ENABLE, echo_interrupt, 0));
    spe_event_handler_ptr_t handler = listen_to(job, SPE_EVENT_ALL_EVENTS);
    EXPECT(next_event(handler, job, 0) == SPE_EVENT_IN_MBOX);
    EXPECT(spe_event_handler_deregister(handler, &(spe_event_unit_t){.events = SPE_EVENT_IN_MBOX, job->spe}) == 0);
    EXPECT(next_event(handler, job, 2) == 0);

    send_word(job, 5);
    EXPECT(next_event(handler, job, -1) == SPE_EVENT_OUT_INTR_MBOX);
    static char bytes[16] __attribute__((aligned(16)));
    EXPECT(spe_mfcio_put(job->spe, 0, bytes, 16, 1, 0, 0) == 0);
    EXPECT((next_event(handler, job, 0) | next_event(handler, job, 0)) ==
           (SPE_EVENT_OUT_INTR_MBOX | SPE_EVENT_TAG_GROUP));
    EXPECT(receive_word(job) == 6);
    EXPECT(spe_mfcio_tag_status_read(job->spe, 0, SPE_TAG_IMMEDIATE, NULL) == 0);

    spe_stop_info_t info;
    EXPECT_ERROR(spe_stop_info_read(job->spe, &info), EAGAIN);
    send_word(job, 0);
    EXPECT(next_event(handler, job, -1) == SPE_EVENT_SPE_STOPPED);
    EXPECT(spe_stop_info_read(job->spe, &info) == 0 && info.stop_reason == SPE_EXIT);
    EXPECT(next_event(handler, job, 0) == 0);
    EXPECT(spe_event_handler_destroy(handler) == 0);
    EXPECT_ERROR(spe_event_handler_destroy(handler), ESRCH);
    EXPECT_ERROR(spe_stop_info_read(spe_context_create(0, NULL), &info), ENOTSUP);
}

static void* wait_for_ever(void* job) {
    next_event(listen_to(job, SPE_EVENT_SPE_STOPPED), job, -1);
    return NULL;
}

CHECK(cancellation) {
    pthread_t thread;
    void* result = NULL;
    pthread_create(&thread, NULL, wait_for_ever, prepare(SPE_EVENTS_ENABLE, echo, 0));
    nanosleep(&(struct timespec){0, 2000000}, NULL);
    pthread_cancel(thread);
    EXPECT(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
}

CHECK(deadlock) {
    struct job* job = start(prepare(SPE_EVENTS_ENABLE, echo, 0));
    pthread_t thread;
    pthread_create(&thread, NULL, wait_for_ever, job);
    receive_word(job);
}

CHECK(polling_deadlock) {
    struct job* job = start(prepare(0, echo, 0));
    while (spe_out_mbox_status(job->spe) == 0) {
    }
}
