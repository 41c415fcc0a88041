// As in a kernel's copy from user space, the routines keep nothing on the stack, so that the handler can end one by
// moving the program counter to a `return -1`.
#include "machine/guarded.h"

#include <ucontext.h>

#include <array>
#include <csignal>

asm(R"(
    .pushsection .text.cellar_guarded, "ax", @progbits
    .globl cellar_guarded_copy, cellar_guarded_exchange, cellar_guarded_failure
    .hidden cellar_guarded_copy, cellar_guarded_exchange, cellar_guarded_failure
cellar_guarded_copy:
    xor %eax, %eax
    cmp $4, %rdx
    jne 1f
    mov (%rsi), %ecx
    mov %ecx, (%rdi)
    ret
1:  cmp $8, %rdx
    jne 2f
    mov (%rsi), %rcx
    mov %rcx, (%rdi)
    ret
2:  lea -16(%rdx), %rcx
    test $~0x1f0, %rcx              # 16 to 512 bytes, in whole quadwords
    jnz 4f
3:  vmovdqu (%rsi,%rcx), %xmm0
    vmovdqu %xmm0, (%rdi,%rcx)
    sub $16, %rcx
    jns 3b
    ret
4:  mov %rdx, %rcx
    rep movsb
    ret
cellar_guarded_exchange:
    mov %rsi, %rax
    cmp $4, %rcx
    jne 1f
    lock cmpxchg %edx, (%rdi)
    jmp 2f
1:  lock cmpxchg %rdx, (%rdi)
2:  sete %al
    movzbl %al, %eax
    ret
cellar_guarded_failure:
    mov $-1, %eax
    ret
    .popsection
)");

extern "C" int cellar_guarded_failure();

namespace cellar::machine {
namespace {

template <int signal>
struct Handler {
    static inline struct sigaction earlier;

    static void handle(int, siginfo_t* info, void* context) {
        greg_t& pc = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP];
        const auto failure = reinterpret_cast<greg_t>(&cellar_guarded_failure);
        if (info->si_code > 0 && reinterpret_cast<greg_t>(&cellar_guarded_copy) <= pc && pc < failure) {
            pc = failure;
        } else if (earlier.sa_flags & SA_SIGINFO) {
            earlier.sa_sigaction(signal, info, context);
        } else {
            sigaction(signal, &earlier, nullptr);
            raise(signal);
        }
    }

    static bool install() {
        struct sigaction action{};
        action.sa_sigaction = handle;
        // The earlier handler may leave by a jump, which would keep the signal blocked.
        action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;
        return sigaction(signal, &action, &earlier) == 0;
    }
};

} // namespace

void guard_accesses() {
    [[maybe_unused]] static const std::array installed{Handler<SIGSEGV>::install(), Handler<SIGBUS>::install()};
}

} // namespace cellar::machine
