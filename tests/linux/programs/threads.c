#include "check.h"

#include <pthread.h>
#include <semaphore.h>
#include <time.h>

enum { count = 4, rounds = 5000 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER, robust;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t barrier;
static long locked_sum, atomic_sum, next;
static volatile long baton;
static __thread long own;

static void* work(void* argument) {
    own = (long)argument;
    pthread_barrier_wait(&barrier);
    for (int n = 0; n < rounds; ++n) {
        __sync_fetch_and_add(&atomic_sum, 1);
        pthread_mutex_lock(&mutex);
        ++locked_sum;
        pthread_mutex_unlock(&mutex);
    }
    pthread_mutex_lock(&mutex);
    for (int n = 0; n < 100; ++n, ++next, pthread_cond_broadcast(&changed))
        while (next % count != own)
            pthread_cond_wait(&changed, &mutex);
    pthread_mutex_unlock(&mutex);
    for (int n = 0; n < 20; ++n, ++baton)
        while (baton % count != own) {
        }
    return (void*)own;
}

static void* abandon(void* argument) {
    pthread_mutex_lock(&robust);
    return argument;
}

static void* outlive(void* first) {
    CHECK(pthread_join((pthread_t)first, NULL) == 0);
    return NULL;
}

int main(void) {
    pthread_t threads[count];
    pthread_barrier_init(&barrier, NULL, count);
    for (long n = 0; n < count; ++n)
        CHECK(pthread_create(&threads[n], NULL, work, (void*)n) == 0);
    for (long n = 0; n < count; ++n) {
        void* result = NULL;
        CHECK(pthread_join(threads[n], &result) == 0 && result == (void*)n);
    }
    CHECK(locked_sum == count * rounds && atomic_sum == count * rounds && next == count * 100 && baton == count * 20);

    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&robust, &attributes);
    for (int n = 0; n < 50; ++n) {
        CHECK(pthread_create(threads, NULL, abandon, NULL) == 0 && pthread_join(threads[0], NULL) == 0);
        CHECK(pthread_mutex_lock(&robust) == EOWNERDEAD);
        pthread_mutex_consistent(&robust);
        pthread_mutex_unlock(&robust);
    }

    sem_t never;
    struct timespec soon, after;
    sem_init(&never, 0, 0);
    clock_gettime(CLOCK_REALTIME, &soon);
    soon.tv_sec += (soon.tv_nsec + 5000000) / 1000000000;
    soon.tv_nsec = (soon.tv_nsec + 5000000) % 1000000000;
    FAILS(sem_timedwait(&never, &soon), ETIMEDOUT);
    clock_gettime(CLOCK_REALTIME, &after);
    CHECK(after.tv_sec > soon.tv_sec || after.tv_nsec >= soon.tv_nsec);

    pthread_create(threads, NULL, outlive, (void*)pthread_self());
    pthread_exit(NULL);
}
