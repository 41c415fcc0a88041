// The SPU program behind all the checks.
#include "orders.h"

#include <spu_mfcio.h>
#include <stdio.h>
#include <string.h>
#include <sys/linux_syscalls.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static volatile unsigned buffer[buffer_words] __attribute__((aligned(128)));

static void finish_transfers(void) {
    mfc_write_tag_mask(1);
    mfc_read_tag_status_all();
}

/// A `stop` is followed by a word that a callback may use, and then by a return.
static unsigned call_ppe(void) {
    static volatile vec_uint4 code;
    code = (vec_uint4){0x2110, 7, 0x4020007f, 0x35000000};
    spu_sync();
    ((void (*)(void))&code)();
    return code[1];
}

static void increment_atomically(unsigned long long address) {
    for (int n = 0; n < 1000; ++n) {
        do {
            mfc_getllar(buffer, address, 0, 0);
            mfc_read_atomic_status();
            ++buffer[0];
            mfc_putllc(buffer, address, 0, 0);
        } while (mfc_read_atomic_status() & MFC_PUTLLC_STATUS);
    }
}

static int read_some_input(void) {
    int number = 0;
    char line[200];
    if (scanf("%d ", &number) != 1 || !fgets(line, sizeof line, stdin))
        return 1;
    printf("SPE read %d and %d bytes\n", number, (int)strlen(line));
    return ungetc('!', stdin) != '!';
}

/// Sends the address of a block of the PPE's heap, and of a new mapping, each with a 42 in it.
static int use_ppe_memory(void) {
    enum { heap_calls = 0x2105, allocate = 3 };
    vec_ullong2 size = {16};
    __send_to_ppe(heap_calls, allocate, &size);
    const unsigned long long blocks[] = {
        size[0], mmap_eaddr(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)};
    for (int n = 0; n < 2; ++n) {
        buffer[blocks[n] % 16 / 4] = 42;
        mfc_put(&buffer[blocks[n] % 16 / 4], blocks[n], 4, 0, 0, 0);
        finish_transfers();
        spu_write_out_intr_mbox(blocks[n]);
    }
    spu_write_out_intr_mbox(linux_getpid());
    return 0;
}

static int make_calls(enum order order, unsigned operand) {
    char byte = 0;
    switch (order) {
    case print:
        printf("SPE %u", operand);
        fputs("SPE complains\n", stderr);
        return puts(" prints") < 0;
    case read_input:
        return read_some_input();
    case use_descriptor:
        return read(operand, &byte, 1) == 1 && close(operand) == 0 ? byte : 0;
    case use_heap:
        return use_ppe_memory();
    case sleep_briefly:
        return nanosleep(&(struct timespec){0, 100000000}, NULL);
    default:
        return puts((const char*)0x50000);
    }
}

int main(unsigned long long id, unsigned long long order, unsigned long long operand) {
    switch (order) {
    case exit_with:
        spu_write_out_mbox(id);
        return operand;
    case echo:
    case echo_interrupt:
        for (unsigned word; (word = spu_read_in_mbox());)
            order == echo ? spu_write_out_mbox(word + 1) : spu_write_out_intr_mbox(word + 1);
        return 0;
    case report_signals:
        spu_read_in_mbox();
        spu_write_out_intr_mbox(spu_read_signal1());
        spu_write_out_intr_mbox(spu_read_signal2());
        return 0;
    case stop_and_call:
        spu_stop(1);
        return call_ppe();
    case add_to_buffer: {
        spu_write_out_intr_mbox((unsigned)buffer);
        const unsigned amount = spu_read_in_mbox();
        for (int n = 0; n < buffer_words; ++n)
            buffer[n] += amount;
        return 0;
    }
    case count_up:
        for (spu_write_out_intr_mbox((unsigned)buffer);;)
            ++buffer[0];
    case write_register:
        buffer[3] = operand;
        mfc_put(&buffer[3], spu_read_in_mbox(), 4, 0, 0, 0);
        finish_transfers();
        return 0;
    case increment:
        increment_atomically(operand);
        return 0;
    case get_from:
    case bad_command:
        spu_mfcdma32(buffer, operand, 16, 0, order == get_from ? MFC_GET_CMD : 0xff);
        finish_transfers();
        return 0;
    case bad_instruction:
        __asm__ volatile(".long 0x00a00000");
        return 0;
    case bad_channel:
        return spu_readch(SPU_WrOutMbox);
    case halt:
        spu_hcmpeq(0, 0);
        return 0;
    case breakpoint:
        spu_stop(0x3fff);
        return 0;
    default:
        return make_calls(order, operand);
    }
}
