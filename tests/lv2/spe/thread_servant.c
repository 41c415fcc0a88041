#include "orders.h"

#include <spu_mfcio.h>
#include <stdio.h>

static volatile unsigned line[4] __attribute__((aligned(16)));
static unsigned runs = 100;

static void finish(unsigned status) {
    spu_write_out_mbox(status);
    spu_stop(0x102);
}

static unsigned request(unsigned operand, unsigned word) {
    spu_write_out_mbox(operand);
    spu_write_out_intr_mbox(word);
    return spu_read_in_mbox();
}

static void pass(unsigned amount, unsigned next) {
    const unsigned window = 0xf0000000 + next * 0x100000;
    line[0] = 0;
    spu_read_signal1();
    line[0] += amount;
    if (next == 0)
        finish(line[0]);
    mfc_put(line, window + (unsigned)line, 16, 0, 0, 0);
    mfc_sndsigf(&line[3], window + 0x5400c, 0, 0, 0);
    finish(0);
}

static unsigned receive(int waits) {
    spu_write_out_mbox(5);
    if (waits)
        spu_stop(0x110);
    else
        spu_stop(0x111);
    const unsigned error = spu_read_in_mbox();
    return error ? error : spu_read_in_mbox() + spu_read_in_mbox() + spu_read_in_mbox();
}

static unsigned obey(enum Order order, unsigned a, unsigned b) {
    switch (order) {
    case exit_group_with_a:
        spu_write_out_mbox(a);
        spu_stop(0x101);
        break;
    case count_for_ever:
        for (;; ++line[0])
            mfc_putf(line, a, 4, 0, 0, 0);
    case report_counts:
        return spu_stat_in_mbox() << 8 | spu_stat_signal1() << 4 | spu_stat_signal2();
    case exit_with_signal:
        return spu_read_signal1() << 8 | spu_read_signal2();
    case pass_along:
        pass(a, b);
        break;
    case send_event:
        return request(b, a << 24 | 0x123);
    case receive_event:
        return receive(a == 0x110);
    case set_flag_bit:
        return request(a, 128U << 24 | b);
    case report_store:
        spu_read_in_mbox();
        return *(volatile unsigned*)a;
    case put:
        mfc_put(line, a, b, 0, 0, 0);
        break;
    case interrupt:
        for (unsigned word = 0; (word = spu_read_in_mbox());)
            spu_write_out_intr_mbox(2 * word);
        spu_stop(0x1234);
        break;
    case use_printf:
        puts("hello");
        break;
    default:
        break;
    }
    return a + runs++;
}

int main(unsigned long long order, unsigned long long a, unsigned long long b) {
    if (order == return_from_main)
        return 9;
    // A raw SPU has no arguments.
    if (order == 0 && a == 0)
        order = spu_read_in_mbox(), a = 1, b = 16;
    finish(obey(order, a, b));
}
