// What a console's start-up code and import library would be.
#include "console.h"

__asm__(".section .process, \"a\"\n"
        ".long 32, 0x13bcc5f6, 0x9000, 0x330001, 900, 0x20000, 0x100000, 0\n"
        ".section .modules, \"a\"\n"
        ".long 32, 0x1b434cec, 2, 0, 0, 0, 1f, 2f\n"
        ".section .rodata\n"
        "1: .short 0x2c00, 1, 9, (4f - 3f) / 4\n"
        ".long 0, 0, 4f, 3f, slots, 0, 0, 0, 0\n"
        "2: 3:\n"
#define IMPORT(name, id) ".long " #id "\n"
#include "imports.def"
#undef IMPORT
        "4: .asciz \"someModule\"\n"
        ".balign 128\n.globl servant\nservant: .incbin \"thread_servant.elf\"\n"
        ".data\n.balign 4\n.globl entry\nentry: .long trampoline, start\n"
        // The console's descriptor gives this the compiler's own, in r2.
        ".text\n.balign 4\n.globl trampoline\ntrampoline: ld 0, 0(2)\nld 2, 8(2)\nmtctr 0\nbctr\n");

extern const char trampoline[];
extern struct Check first_check[] __asm__("__start_checks"), checks_end[] __asm__("__stop_checks");

volatile u32 slots[import_nameless + 1];
u64* arguments;

long system_call(u64 number, u64* words) {
    register u64 r3 __asm__("r3") = words[0], r4 __asm__("r4") = words[1], r5 __asm__("r5") = words[2],
                    r6 __asm__("r6") = words[3], r7 __asm__("r7") = words[4], r8 __asm__("r8") = words[5],
                    r11 __asm__("r11") = number;
    __asm__ volatile("sc" : "+r"(r3), "+r"(r4), "+r"(r5), "+r"(r6), "+r"(r7) : "r"(r8), "r"(r11) : "memory", "cr0");
    words[1] = r4, words[2] = r5, words[3] = r6, words[4] = r7;
    return (long)r3;
}

long call_import(enum Import which, const u64* words) {
    const u32* theirs = (const u32*)(u64)slots[which];
    const volatile u64 ours[3] = {theirs[0], theirs[1]};
    long (*volatile function)(u64, u64, u64, u64, u64, u64, u64, u64) = (void*)ours;
    return function(words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7]);
}

// The compiler calls this.
void* memset(void* start, int value, u64 size) {
    for (volatile u8* byte = start; size; --size)
        *byte++ = value;
    return start;
}

void expect(const char* file, int line, long found, long wanted) {
    if (found == wanted)
        return;
    LIB(_sys_printf, "%s:%d: %#llx is not %#llx\n", file, line, found, wanted);
    LIB(sys_process_exit, 1);
}

u32* descriptor_of(void (*function)(u64)) {
    u32* descriptor = (u32*)LIB(_sys_malloc, 8);
    descriptor[0] = narrow(trampoline), descriptor[1] = (u32)(u64)function;
    return descriptor;
}

u64 spawn_with(void (*function)(u64), u64 argument, int priority, u64 flags) {
    u64 thread = 0;
    OK(LIB(sys_ppu_thread_create, &thread, descriptor_of(function), argument, priority, 0x4000, flags, "helper"));
    return thread;
}

u64 join(u64 thread) {
    u64 value = 0;
    OK(SYS(44, thread, &value));
    return value;
}

u32 make_queue(u32 type, int depth) {
    u32 queue = 0;
    const u32 attributes[] = {by_priority, type, 0x6e657773, 0};
    OK(SYS(128, &queue, attributes, 0, depth));
    return queue;
}

long receive(u32 queue, u64 timeout, u64* event) {
    event[0] = queue, event[2] = timeout;
    return system_call(130, event);
}

void start(u64 count, u64* given) {
    arguments = given;
    for (const struct Check* check = first_check; count > 1 && check < checks_end; ++check)
        if (LIB(_sys_strcmp, check->name, given[1]) == 0)
            check->run(), LIB(sys_process_exit, 0);
    LIB(sys_process_exit, 2);
}
