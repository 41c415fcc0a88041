// The PPE's side of the tests. `checks SPU-PROGRAM NAME` runs one check, and prints the first condition that fails.
#pragma once

#include "../spe/orders.h"

#include <libspe2.h>

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

#define EXPECT(condition)                                                                                              \
    ((condition) ? (void)0 : (printf("%s:%d: %s (errno %d)\n", __FILE__, __LINE__, #condition, errno), exit(1)))
#define EXPECT_ERROR(call, error) EXPECT((call) == -1 && errno == (error))
#define EXPECT_NULL(call, error) EXPECT(!(call) && errno == (error))

/// Defines a check, which `main` finds by its name.
#define CHECK(name) void check_##name(void)

extern const char* servant_path;

/// A context with the SPU program, and one run of it.
struct job {
    spe_context_ptr_t spe;
    enum order order;
    uintptr_t operand;
    unsigned entry;
    int result;
    spe_stop_info_t info;
    pthread_t thread;
};

struct job* prepare(unsigned flags, enum order order, uintptr_t operand);
/// On this thread; gives the result of spe_context_run.
int run(struct job* job, unsigned flags);
/// On a thread of its own.
struct job* start(struct job* job);
/// Waits for that thread, destroys the context, and gives the exit status.
int finish(struct job* job);

void send_word(struct job* job, unsigned word);
/// From the interrupt mailbox.
unsigned receive_word(struct job* job);
