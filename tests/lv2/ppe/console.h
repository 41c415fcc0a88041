// A console's program with no C library. Each check is a function, which the first argument names.
#pragma once

#include "../spe/orders.h"

typedef unsigned char u8;
typedef unsigned u32;
typedef unsigned long u64;

enum Error {
    EAGAIN = (int)0x80010001,
    EINVAL,
    ENOMEM = EAGAIN + 3,
    ESRCH,
    ENOENT,
    ENOEXEC,
    EDEADLK,
    EPERM,
    EBUSY,
    ETIMEDOUT,
    EFAULT = ETIMEDOUT + 2,
    ESTAT = EFAULT + 2,
    EALIGN,
    EISDIR = EALIGN + 2,
    ECANCELED,
    EEXIST,
    EISCONN,
    ENOTCONN,
    EBADF = (int)0x8001002a,
};
enum { fifo = 1, by_priority = 2, recursive = 0x10, not_recursive = 0x20, joinable = 1, for_interrupts = 2 };

enum Import {
#define IMPORT(name, id) import_##name,
#include "imports.def"
#undef IMPORT
};

/// Both take eight arguments. A system call leaves registers 3 to 10 there.
long system_call(u64 number, u64* arguments);
long call_import(enum Import which, const u64* arguments);

#define EIGHT(a, b, c, d, e, f, g, h, ...)                                                                             \
    ((u64[]){(u64)(a), (u64)(b), (u64)(c), (u64)(d), (u64)(e), (u64)(f), (u64)(g), (u64)(h)})
#define ARGUMENTS(first, ...) EIGHT(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0)
#define SYS(number, ...) system_call(number, ARGUMENTS(0, ##__VA_ARGS__, 0))
#define LIB(name, ...) call_import(import_##name, ARGUMENTS(0, ##__VA_ARGS__, 0))

void expect(const char* file, int line, long found, long wanted);
#define EXPECT(found, wanted) expect(__FILE__, __LINE__, (long)(found), (long)(wanted))
#define OK(call) EXPECT(call, 0)

struct Check {
    const char* name;
    void (*run)(void);
};
#define CHECK(name)                                                                                                    \
    static void name(void);                                                                                            \
    __attribute__((used, section("checks"))) static struct Check check_##name = {#name, name};                         \
    static void name(void)

extern u64* arguments;

/// A descriptor in the console's form.
u32* descriptor_of(void (*function)(u64));
u64 spawn_with(void (*function)(u64), u64 argument, int priority, u64 flags);
static inline u64 spawn(void (*function)(u64), u64 argument) { return spawn_with(function, argument, 1000, joinable); }
u64 join(u64 thread);
/// Long enough for other threads to reach their waits, on the virtual clock and on a busy host.
static inline void settle(void) { OK(SYS(141, 30000)); }
u32 make_queue(u32 type, int depth);
/// Leaves the source and three words of data at index 1 and up.
long receive(u32 queue, u64 timeout, u64* event);
static inline u32 narrow(const volatile void* pointer) { return (u32)(u64)pointer; }

extern const u8 servant[];
