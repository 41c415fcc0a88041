// lv2's PPU threads over pthreads, so that glibc knows of each. A thread's id is Linux's, which the kernel also uses.
#define _GNU_SOURCE
#include "errors.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <setjmp.h>
#include <sys/interrupt.h>
#include <sys/process.h>
#include <sys/resource.h>
#include <sys/thread.h>
#include <unistd.h>

enum { lowest_priority = 3071, set_priority_call = 47, get_priority_call = 48 };
// Programs ask for as little as 4 KiB, and glibc's printf alone may take 64.
enum { extra_stack = 128 << 10 };

typedef struct Thread {
    struct Thread* next;
    sys_ppu_thread_t id;
    void (*entry)(void*);
    void* argument;
    u64 result;
    bool joinable, is_interrupt, awaited, ended;
    // A thread leaves by a jump, since lv2 runs no destructors and no `catch`.
    jmp_buf start;
} Thread;

enum Jump { entered, end_of_interrupt, exited };

extern sys_process_param_t __sys_process_param __attribute__((weak));
extern void* __libc_stack_end;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t ending = PTHREAD_COND_INITIALIZER;
static Thread main_thread, *threads = &main_thread;
// Null in a thread that pthread_create made.
static __thread Thread* self;

__attribute__((constructor(101))) static void adopt_main_thread(void) {
    self = &main_thread;
    self->id = gettid();
    if (&__sys_process_param)
        sysThreadSetPriority(self->id, __sys_process_param.prio);
}

// Takes the lock, which `unlock` gives back.
static Thread* lock_and_find(sys_ppu_thread_t id) {
    pthread_mutex_lock(&lock);
    Thread* thread = threads;
    while (thread && thread->id != id)
        thread = thread->next;
    return thread;
}

static s32 unlock(s32 result) {
    pthread_mutex_unlock(&lock);
    return result;
}

static void forget(Thread* thread) {
    Thread** link = &threads;
    while (*link != thread)
        link = &(*link)->next;
    *link = thread->next;
    free(thread);
}

static void serve_interrupts(void) {
    for (;;) {
        u64 words[8] = {0};
        if (__lv2_enter(__LV2_AWAIT_INTERRUPT, 0, __func__, words))
            return;
        self->entry((void*)words[1]);
    }
}

typedef struct {
    Thread* thread;
    sys_ppu_thread_t* id;
    s32 priority;
    sem_t known;
} Launch;

static void* run(void* data) {
    Launch* launch = data;
    self = launch->thread;
    pthread_mutex_lock(&lock);
    *launch->id = self->id = gettid();
    self->next = threads, threads = self;
    unlock(0);
    sysThreadSetPriority(self->id, launch->priority);
    sem_post(&launch->known);

    if (_setjmp(self->start) != exited)
        self->is_interrupt ? serve_interrupts() : self->entry(self->argument);

    pthread_mutex_lock(&lock);
    self->ended = true;
    if (!self->joinable)
        forget(self);
    self = NULL;
    pthread_cond_broadcast(&ending);
    unlock(0);
    return NULL;
}

static bool is_priority(s32 priority) { return priority >= 0 && priority <= lowest_priority; }

s32 sysThreadCreate(sys_ppu_thread_t* id, void (*entry)(void*), void* argument, s32 priority, u64 stack_size, u64 flags,
                    const char* name) {
    (void)name;
    if (!id || !entry)
        return LV2_EFAULT;
    if (!is_priority(priority))
        return LV2_EINVAL;
    if ((flags & THREAD_JOINABLE) && (flags & THREAD_INTERRUPT))
        return LV2_EPERM;
    Launch launch = {
        .thread = stack_size <= UINT32_MAX ? malloc(sizeof(Thread)) : NULL, .id = id, .priority = priority};
    if (!launch.thread)
        return LV2_ENOMEM;
    *launch.thread = (Thread){.entry = entry,
                              .argument = argument,
                              .joinable = flags & THREAD_JOINABLE,
                              .is_interrupt = flags & THREAD_INTERRUPT};
    sem_init(&launch.known, 0, 0);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, stack_size + extra_stack);
    pthread_t unused;
    const int error = pthread_create(&unused, &attributes, run, &launch);
    pthread_attr_destroy(&attributes);
    if (error) {
        free(launch.thread);
        return LV2_ENOMEM;
    }
    while (sem_wait(&launch.known)) {
    }
    return 0;
}

void sysThreadExit(u64 result) {
    if (!self || self == &main_thread)
        pthread_exit((void*)result);
    self->result = result;
    _longjmp(self->start, exited);
}

void sysInterruptThreadEOI(void) {
    if (self && self->is_interrupt)
        _longjmp(self->start, end_of_interrupt);
}

s32 sysThreadJoin(sys_ppu_thread_t id, u64* result) {
    Thread* thread = lock_and_find(id);
    if (!thread)
        return unlock(LV2_ESRCH);
    if (thread == self)
        return unlock(LV2_EDEADLK);
    if (!thread->joinable || thread->awaited)
        return unlock(LV2_EINVAL);
    thread->awaited = true;
    while (!thread->ended)
        pthread_cond_wait(&ending, &lock);
    if (result)
        *result = thread->result;
    forget(thread);
    return unlock(0);
}

s32 sysThreadDetach(sys_ppu_thread_t id) {
    Thread* thread = lock_and_find(id);
    if (!thread)
        return unlock(LV2_ESRCH);
    if (!thread->joinable || thread->awaited)
        return unlock(thread->awaited ? LV2_EBUSY : LV2_EINVAL);
    thread->joinable = false;
    if (thread->ended)
        forget(thread);
    return unlock(0);
}

s32 sysThreadJoinState(s32* joinable) {
    if (!joinable)
        return LV2_EFAULT;
    const Thread* thread = lock_and_find(gettid());
    *joinable = thread && thread->joinable;
    return unlock(0);
}

s32 sysThreadSetPriority(sys_ppu_thread_t id, s32 priority) {
    return (s32)__lv2_enter(__LV2_SYSTEM_CALL, set_priority_call, __func__, (u64[8]){id, priority});
}

s32 sysThreadGetPriority(sys_ppu_thread_t id, s32* priority) {
    return (s32)__lv2_enter(__LV2_SYSTEM_CALL, get_priority_call, __func__, (u64[8]){id, (u64)priority});
}

// Only a console's debugger can read a name back.
s32 sysThreadRename(sys_ppu_thread_t id, const char* name) {
    return unlock(!lock_and_find(id) ? LV2_ESRCH : name ? 0 : LV2_EFAULT);
}

s32 sysThreadGetId(sys_ppu_thread_t* id) {
    if (!id)
        return LV2_EFAULT;
    *id = gettid();
    return 0;
}

s32 sysThreadGetStackInformation(sys_ppu_thread_stack_t* stack) {
    if (!stack)
        return LV2_EFAULT;
    // For the main thread glibc reads /proc, which is not among a program's folders.
    size_t size = 0;
    pthread_attr_t attributes;
    if (self == &main_thread) {
        struct rlimit limit;
        getrlimit(RLIMIT_STACK, &limit);
        size = limit.rlim_cur;
        stack->addr = (char*)(((uintptr_t)__libc_stack_end | 0xfff) + 1 - size);
    } else if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &stack->addr, &size);
        pthread_attr_destroy(&attributes);
    }
    stack->size = size;
    return size ? 0 : LV2_ENOMEM;
}

s32 sysThreadYield(void) { return sched_yield(); }

void sysThreadOnce(s32* once, void (*initialize)(void)) { pthread_once(once, initialize); }
