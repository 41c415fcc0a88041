// Threads and their locks.
#include "console.h"

static __thread int own = 7, zeroed;
static volatile u64 order, counter;

static void note(u64 digit) { order = order * 16 + digit; }

static void add_to_own(u64 amount) {
    own += (int)amount, ++zeroed;
    LIB(sys_ppu_thread_exit, own + zeroed);
}

CHECK(threads) {
    u64 self = 0, unused = 0;
    u32 stack[2] = {0};
    int priority = 0;
    OK(LIB(sys_ppu_thread_get_id, &self));
    OK(SYS(48, self, &priority));
    EXPECT(priority, 900);
    OK(SYS(49, stack));
    EXPECT(stack[1], 0x20000);
    EXPECT(narrow(&self) - stack[0] < stack[1] && LIB(sys_process_is_stack, &self), 1);
    own = 1000;
    const u64 first = spawn(add_to_own, 10), second = spawn(add_to_own, 20);
    EXPECT(join(second), 28);
    EXPECT(join(first), 18);
    EXPECT(SYS(44, first, &unused), ESRCH);
    EXPECT(SYS(44, self, &unused), EDEADLK);
    EXPECT(SYS(45, self), EINVAL);
    EXPECT(SYS(47, self, 4000), EINVAL);
    EXPECT(LIB(sys_ppu_thread_create, &unused, 0, 0, 100, 4096, 0, ""), EFAULT);
    // Stacks must be given back: together these exceed their area.
    for (int n = 0; n < 300; ++n) {
        OK(LIB(sys_ppu_thread_create, &unused, descriptor_of(add_to_own), 0, 100, 1 << 20, joinable, ""));
        EXPECT(join(unused), 8);
    }
}

static int store_conditionally(volatile u32* line, volatile u32* target) {
    u32 conditions = 0;
    __asm__ volatile("lwarx %0, 0, %1\nstwcx. %1, 0, %2\nmfcr %0"
                     : "=&r"(conditions)
                     : "r"(line), "r"(target)
                     : "cr0", "memory");
    return conditions >> 29 & 1;
}

CHECK(a_reservation_covers_its_line) {
    static volatile u32 lines[64] __attribute__((aligned(128)));
    EXPECT(store_conditionally(lines, lines + 31), 1);
    EXPECT(lines[31], narrow(lines));
    EXPECT(store_conditionally(lines, lines + 32), 0);
}

static u32 control;
static void initialise(u64 unused) { (void)unused, settle(), note(1); }
static void farewell(u64 unused) { (void)unused, note(3); }
static void use_once(u64 descriptor) {
    LIB(sys_ppu_thread_once, &control, descriptor);
    EXPECT(order, 1);
}

CHECK(callbacks) {
    u32* descriptor = descriptor_of(initialise);
    const u64 other = spawn(use_once, (u64)descriptor);
    use_once((u64)descriptor);
    join(other);
    OK(LIB(sys_ppu_thread_register_atexit, descriptor_of(farewell)));
    EXPECT(join(spawn(add_to_own, 1)), 9);
    EXPECT(order, 0x13);
}

static u32 mutex, condition;

static void make_mutex(u32 protocol, u32 recursion) {
    const u32 attributes[10] = {protocol, recursion, [8] = 0x646f6f72};
    OK(SYS(100, &mutex, attributes));
}

static void pass_through(u64 digit) {
    OK(SYS(102, mutex, 0));
    note(digit);
    OK(SYS(104, mutex));
}

static void fail_to_lock(u64 unused) {
    (void)unused;
    EXPECT(SYS(103, mutex), EBUSY);
    EXPECT(SYS(102, mutex, 1000), ETIMEDOUT);
    EXPECT(SYS(104, mutex), EPERM);
}

CHECK(mutexes) {
    for (u32 protocol = fifo; protocol <= by_priority; ++protocol) {
        order = 0;
        make_mutex(protocol, not_recursive);
        OK(SYS(102, mutex, 0));
        EXPECT(SYS(102, mutex, 0), EDEADLK);
        EXPECT(SYS(101, mutex), EBUSY);
        join(spawn(fail_to_lock, 0));
        u64 threads[3];
        for (int n = 0; n < 3; ++n)
            threads[n] = spawn_with(pass_through, n + 1, 500 - n, joinable), settle();
        OK(SYS(104, mutex));
        for (int n = 0; n < 3; ++n)
            join(threads[n]);
        EXPECT(order, protocol == fifo ? 0x123 : 0x321);
        OK(SYS(101, mutex));
        EXPECT(SYS(102, mutex, 0), ESRCH);
    }
}

static void await_signal(u64 digit) {
    OK(SYS(102, mutex, 0));
    OK(SYS(102, mutex, 0));
    ++counter;
    OK(SYS(107, condition, 0));
    note(digit);
    OK(SYS(104, mutex));
    OK(SYS(104, mutex));
}

CHECK(conditions) {
    const u32 attributes[6] = {0};
    make_mutex(fifo, recursive);
    OK(SYS(105, &condition, mutex, attributes));
    EXPECT(SYS(107, condition, 0), EPERM);
    EXPECT(SYS(101, mutex), EPERM);
    const u64 first = spawn(await_signal, 1), second = spawn(await_signal, 2);
    OK(SYS(102, mutex, 0));
    while (counter < 2)
        EXPECT(SYS(107, condition, 500), ETIMEDOUT);
    OK(SYS(104, mutex));
    EXPECT(SYS(106, condition), EBUSY);
    OK(SYS(110, condition, second));
    join(second);
    OK(SYS(109, condition));
    join(first);
    EXPECT(order, 0x21);
    OK(SYS(106, condition));
    OK(SYS(101, mutex));
}

static u32 light[6], light_condition[2], spin;
static volatile u64 spun;

static void count(u64 times) {
    for (; times; --times) {
        OK(LIB(sys_lwmutex_lock, light, 0));
        counter = counter + 1;
        OK(LIB(sys_lwcond_signal, light_condition));
        OK(LIB(sys_lwmutex_unlock, light));
        LIB(sys_spinlock_lock, &spin);
        spun = spun + 1;
        LIB(sys_spinlock_unlock, &spin);
    }
}

CHECK(light_locks) {
    const u32 attributes[4] = {by_priority, not_recursive};
    EXPECT(LIB(sys_lwmutex_trylock, light), EINVAL);
    OK(LIB(sys_lwmutex_create, light, attributes));
    OK(LIB(sys_lwcond_create, light_condition, light, &attributes[2]));
    const u64 first = spawn(count, 1000), second = spawn(count, 1000);
    OK(LIB(sys_lwmutex_lock, light, 0));
    while (counter < 2000)
        OK(LIB(sys_lwcond_wait, light_condition, 0));
    EXPECT(LIB(sys_lwmutex_destroy, light), EBUSY);
    OK(LIB(sys_lwmutex_unlock, light));
    join(first), join(second);
    EXPECT(spun, 2000);
    OK(LIB(sys_spinlock_trylock, &spin));
    EXPECT(LIB(sys_spinlock_trylock, &spin), EBUSY);
    OK(LIB(sys_lwmutex_destroy, light));
}

static void take(u64 semaphore) { OK(SYS(92, semaphore, 0)); }

CHECK(semaphores) {
    const u32 attributes[8] = {fifo};
    u32 semaphore = 0, value = 0;
    EXPECT(SYS(90, &semaphore, attributes, 3, 2), EINVAL);
    EXPECT(SYS(90, 0, attributes, 1, 2), EFAULT);
    OK(SYS(90, &semaphore, attributes, 1, 2));
    OK(SYS(93, semaphore));
    EXPECT(SYS(93, semaphore), EBUSY);
    EXPECT(SYS(92, semaphore, 100), ETIMEDOUT);
    EXPECT(SYS(94, semaphore, 3), EBUSY);
    const u64 taker = spawn(take, semaphore);
    OK(SYS(94, semaphore, 2));
    join(taker);
    OK(SYS(114, semaphore, &value));
    EXPECT(value, 1);
    OK(SYS(91, semaphore));
}

static void write_under(u64 lock) {
    OK(SYS(125, lock, 0));
    note(2);
    OK(SYS(127, lock));
}

CHECK(shared_locks) {
    const u32 attributes[8] = {fifo};
    u32 lock = 0;
    OK(SYS(120, &lock, attributes));
    OK(SYS(122, lock, 0));
    const u64 writer = spawn(write_under, lock);
    // Readers get in until the writer waits.
    while (SYS(123, lock) == 0)
        OK(SYS(124, lock));
    note(1);
    OK(SYS(124, lock));
    join(writer);
    EXPECT(order, 0x12);
    EXPECT(SYS(124, lock), EPERM);
    OK(SYS(126, lock));
    EXPECT(SYS(125, lock, 0), EDEADLK);
    EXPECT(SYS(121, lock), EBUSY);
}

CHECK(deadlock) {
    make_mutex(fifo, not_recursive);
    OK(SYS(102, mutex, 0));
    join(spawn(pass_through, 1));
}
