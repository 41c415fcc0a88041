// Reads instructions, a line each as "WORD TOUCHES_MEMORY", and prints a hash of what each does to many operands.
// They may use the registers 3 to 6 of each kind.
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

static struct {
    vector unsigned vr[4], vscr;
    unsigned long long gpr[4], fpr[4], cr, xer;
    unsigned char memory[512];
} state __attribute__((aligned(128)));

static unsigned long long next(void) {
    static unsigned long long seed = 88172645463325252;
    seed ^= seed << 13;
    seed ^= seed >> 7;
    return seed ^= seed << 17;
}

static unsigned word(void) {
    static const unsigned edges[] = {0,          ~0U,        1,          0x80000000, 0x7fffffff, 0x80008000, 0x7f800000,
                                     0xff800000, 0x7fa00001, 0x3f000000, 0x4f000000, 0x7ff00000, 31};
    const unsigned long long kind = next();
    return kind % 4 == 0 ? edges[(kind >> 8) % 13] : kind % 4 == 1 ? (next() & 0x83ffffff) | 0x40000000 : next();
}

static void run(const void* code) {
    register unsigned long base asm("r9") = (unsigned long)&state;
    asm volatile("mtctr %1; li 10,64; lvx 0,9,10; mtvscr 0; ld 10,144(9); mtcr 10; ld 10,152(9); mtxer 10\n"
                 ".irp n,3,4,5,6\n li 10,16*\\n-48; lvx \\n,9,10; ld \\n,8*\\n+56(9); lfd \\n,8*\\n+88(9)\n.endr\n"
                 "bctrl\n"
                 ".irp n,3,4,5,6\n li 10,16*\\n-48; stvx \\n,9,10; std \\n,8*\\n+56(9); stfd \\n,8*\\n+88(9)\n.endr\n"
                 "li 10,64; mfvscr 0; stvx 0,9,10; mfcr 10; std 10,144(9); mfxer 10; std 10,152(9)"
                 :
                 : "r"(base), "r"(code)
                 : "r3", "r4", "r5", "r6", "r10", "f3", "f4", "f5", "f6", "v0", "v3", "v4", "v5", "v6", "lr", "ctr",
                   "xer", "cr0", "cr1", "cr2", "cr3", "cr4", "cr5", "cr6", "cr7", "memory");
}

int main(void) {
    unsigned* code = mmap(0, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    setvbuf(stdout, 0, _IOLBF, 0);
    code[1] = 0x4e800020; // blr
    for (unsigned touches_memory = 0; scanf("%x %u", code, &touches_memory) == 2;) {
        asm volatile("dcbst 0,%0; sync; icbi 0,%0; isync" : : "r"(code) : "memory");
        unsigned long long hash = 0, words[sizeof state / 8];
        for (int trial = 0; trial < 40; ++trial) {
            for (unsigned n = 0; n < (touches_memory ? sizeof state : 160) / 8; ++n)
                words[n] = (unsigned long long)word() << 32, words[n] |= word();
            memcpy(&state, words, touches_memory ? sizeof state : 160);
            state.vscr &= (vector unsigned){0, 0, 0, 0x10001};
            state.xer &= 0xe000000f;
            if (touches_memory) {
                state.gpr[1] = (unsigned long)state.memory + 128 + next() % 64;
                state.gpr[2] %= 64;
            }
            run(code);
            // Later processors have two more bits in the XER.
            state.xer &= 0xe000007f;
            memcpy(words, &state, sizeof state);
            for (unsigned n = 0; n < (touches_memory ? sizeof state : 160) / 8; ++n)
                hash = (hash ^ words[n] ^ hash >> 29) * 0x100000001b3;
        }
        printf("%llx\n", hash);
    }
    return 0;
}
