// What an SPE's C library shares with the PPE's.
#include "checks.h"

#include <string.h>
#include <unistd.h>

CHECK(output) {
    printf("PPE starts, ");
    EXPECT(run(prepare(0, print, 1), 0) == 0);
    EXPECT(write(STDOUT_FILENO, "unbuffered\n", 11) == 11);
    printf("PPE goes on\n");
    EXPECT(run(prepare(0, print, 2), 0) == 0);
}

CHECK(input) {
    int number = 0;
    char rest[20];
    EXPECT(scanf("%d", &number) == 1 && number == 1);
    EXPECT(finish(start(prepare(0, read_input, 0))) == 0);
    EXPECT(fgets(rest, sizeof rest, stdin) && strcmp(rest, "!rest\n") == 0);
    EXPECT(finish(start(prepare(0, read_input, 0))) == 1 && feof(stdin));
}

CHECK(descriptors) {
    int ends[2];
    EXPECT(pipe(ends) == 0);
    struct job* job = start(prepare(0, use_descriptor, ends[0]));
    nanosleep(&(struct timespec){0, 5000000}, NULL);
    EXPECT(write(ends[1], "x", 1) == 1);
    EXPECT(finish(job) == 'x');
    EXPECT_ERROR(close(ends[0]), EBADF);
}

CHECK(heap) {
    struct job* job = start(prepare(0, use_heap, 0));
    unsigned* block = (unsigned*)(uintptr_t)receive_word(job);
    EXPECT(*block == 42);
    free(block);
    EXPECT(*(unsigned*)(uintptr_t)receive_word(job) == 42);
    EXPECT(receive_word(job) == (unsigned)getpid());
    EXPECT(finish(job) == 0);
}

/// One after another, they would take four seconds.
CHECK(sleeping) {
    enum { count = 40 };
    struct job* jobs[count];
    struct timespec before, after;
    clock_gettime(CLOCK_MONOTONIC, &before);
    for (int n = 0; n < count; ++n)
        jobs[n] = start(prepare(0, sleep_briefly, 0));
    for (int n = 0; n < count; ++n)
        EXPECT(finish(jobs[n]) == 0);
    clock_gettime(CLOCK_MONOTONIC, &after);
    const long milliseconds = (after.tv_sec - before.tv_sec) * 1000 + (after.tv_nsec - before.tv_nsec) / 1000000;
    EXPECT(milliseconds >= 100 && milliseconds < 3500);
}
