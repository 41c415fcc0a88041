// PPU threads, and the ways in which they wait for each other.
#include <assert.h>
#include <lv2/spinlock.h>
#include <stdio.h>
#include <sys/atomic.h>
#include <sys/cond.h>
#include <sys/event_queue.h>
#include <sys/mutex.h>
#include <sys/process.h>
#include <sys/sem.h>
#include <sys/thread.h>

SYS_PROCESS_PARAM(900, 0x10000)

enum { invalid = (int)0x80010002, no_such = (int)0x80010005, deadlock = (int)0x80010008, timed_out = (int)0x8001000b };
enum { workers = 3, rounds = 200 };

static sys_mutex_t mutex;
static sys_cond_t condition;
static sys_lwmutex_t light_mutex;
static sys_lwcond_t light_condition;
static sys_sem_t semaphore;
static sys_event_port_t port;
static s32 spinlock, once, initialized, counts[3], flags[2];
static atomic_t counter;

static sys_ppu_thread_t start(void (*entry)(void*), u64 argument, u64 kind) {
    sys_ppu_thread_t thread = 0;
    assert(sysThreadCreate(&thread, entry, (void*)argument, 1500, 4096, kind, "test") == 0);
    return thread;
}

static u64 join(sys_ppu_thread_t thread) {
    u64 result = 0;
    assert(sysThreadJoin(thread, &result) == 0);
    return result;
}

static void check_stack(void) {
    sys_ppu_thread_stack_t stack;
    assert(sysThreadGetStackInformation(&stack) == 0 && (u64)&stack - (u64)stack.addr < stack.size);
}

static void initialize(void) { ++initialized; }

static void count(void* result) {
    check_stack();
    sysThreadOnce(&once, initialize);
    for (int i = 0; i < rounds; ++i) {
        sysMutexLock(mutex, 0), ++counts[0], sysMutexUnlock(mutex);
        sysLwMutexLock(&light_mutex, 0), ++counts[1], sysLwMutexUnlock(&light_mutex);
        sysSpinlockLock(&spinlock), ++counts[2], sysSpinlockUnlock(&spinlock);
        sysAtomicInc(&counter);
        sysThreadYield();
    }
    sysThreadExit((u64)result);
}

static void announce(void* unused) {
    (void)unused;
    sysSemWait(semaphore, 0);
    s32 joinable = 1;
    assert(sysThreadJoinState(&joinable) == 0 && !joinable);
    sysMutexLock(mutex, 0), flags[0] = 1, sysCondBroadcast(condition), sysMutexUnlock(mutex);
    sysLwMutexLock(&light_mutex, 0), flags[1] = 1, sysLwCondSignal(&light_condition), sysLwMutexUnlock(&light_mutex);
    sysEventPortSend(port, 1, 2, 1ULL << 40);
}

static void check_identity(void) {
    sys_ppu_thread_t self = 0;
    s32 priority = 0;
    check_stack();
    assert(sysThreadGetId(&self) == 0 && sysThreadGetPriority(self, &priority) == 0 && priority == 900);
    assert(sysThreadSetPriority(self, 7) == 0 && sysThreadGetPriority(self, &priority) == 0 && priority == 7);
    assert(sysThreadSetPriority(self, 3072) == invalid && sysThreadRename(self + 99, "other") == no_such);
    assert(sysThreadJoin(self, NULL) == deadlock && sysThreadCreate(&self, count, 0, -1, 0, 0, "") == invalid);
}

static void check_exclusion(void) {
    sys_mutex_attr_t attributes;
    sysMutexAttrInitialize(attributes);
    const sys_lwmutex_attr_t light = {SYS_LWMUTEX_PROTOCOL_FIFO, SYS_LWMUTEX_ATTR_NOT_RECURSIVE, ""};
    assert(sysMutexCreate(&mutex, &attributes) == 0 && sysLwMutexCreate(&light_mutex, &light) == 0);
    sysSpinlockInitialize(&spinlock);
    sys_ppu_thread_t threads[workers];
    for (u64 i = 0; i < workers; ++i)
        threads[i] = start(count, i << 33, THREAD_JOINABLE);
    for (u64 i = 0; i < workers; ++i)
        assert(join(threads[i]) == i << 33 && sysThreadJoin(threads[i], NULL) == no_such);
    printf("%d %d %d %d %d\n", counts[0], counts[1], counts[2], sysAtomicRead(&counter), initialized);
}

static void check_waiting(void) {
    sys_cond_attr_t attributes;
    sysCondAttrInitialize(attributes);
    assert(sysCondCreate(&condition, mutex, &attributes) == 0);
    assert(sysLwCondCreate(&light_condition, &light_mutex, &(sys_lwcond_attr_t){""}) == 0);
    assert(light_condition.lwmutex == &light_mutex);
    const sys_sem_attr_t counting = {.attr_protocol = SYS_SEM_ATTR_PROTOCOL, .attr_pshared = SYS_SEM_ATTR_PSHARED};
    assert(sysSemCreate(&semaphore, &counting, 0, 1) == 0);
    sys_event_queue_t queue = 0;
    assert(sysEventQueueCreate(&queue, &(sys_event_queue_attr_t){SYS_EVENT_QUEUE_FIFO, SYS_EVENT_QUEUE_PPU, ""}, 0,
                               4) == 0);
    assert(sysEventPortCreate(&port, SYS_EVENT_PORT_LOCAL, 77) == 0 && sysEventPortConnectLocal(port, queue) == 0);
    sys_event_t event;
    assert(sysEventQueueReceive(queue, &event, 10) == timed_out);

    const sys_ppu_thread_t thread = start(announce, 0, THREAD_JOINABLE);
    assert(sysThreadDetach(thread) == 0 && sysThreadJoin(thread, NULL) == invalid);
    sysMutexLock(mutex, 0), sysLwMutexLock(&light_mutex, 0), sysSemPost(semaphore, 1);
    assert(sysCondWait(condition, 0) == 0 && flags[0] && sysMutexUnlock(mutex) == 0);
    assert(sysLwCondWait(&light_condition, 0) == 0 && flags[1] && sysLwMutexUnlock(&light_mutex) == 0);
    assert(sysEventQueueReceive(queue, &event, 0) == 0);
    printf("%lu %lu %lu %#lx\n", event.source, event.data_1, event.data_2, event.data_3);
}

int main(void) {
    check_identity();
    check_exclusion();
    check_waiting();
    sysProcessExit(0);
}
