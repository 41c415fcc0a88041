#include "../parts.h"

#include <dma/spu_dma.h>
#include <stddef.h>
#include <sys/spu_atomic.h>
#include <sys/spu_event.h>
#include <sys/spu_printf.h>
#include <sys/spu_thread.h>

#define AT(member) (shared + offsetof(Shared, member))

static uint8_t buffer[large_size] __attribute__((aligned(128)));

// A call with many arguments before main overwrites the registers that main's arrived in.
__attribute__((constructor)) static void disturb(void) { __asm__ volatile("il $6, -1" ::: "6"); }

static int exchange_events(void) {
    uint32_t a = 0, b = 0, c = 0;
    if (spu_thread_send_event(64, 0, 0) != (int)0x80010002 ||
        spu_thread_tryreceive_event(queue_number, &a, &b, &c) != (int)0x8001000a)
        return -1;
    spu_thread_group_yield();
    return spu_thread_send_event(event_port, 0x7123456, 1) || spu_thread_receive_event(queue_number, &a, &b, &c) ||
           spu_thread_throw_event(event_port, a, b * c);
}

static int transfer(uint64_t shared) {
    spu_dma_large_get(buffer, AT(from), large_size, 1, 0, 0);
    spu_dma_large_putb(buffer, AT(to), large_size, 1, 0, 0);
    spu_dma_wait_tag_status_all(1 << 1);
    const spu_dma_list_element list[] = {{.size = 16, .eal = AT(from) + 160}, {.size = 16, .eal = AT(from)}};
    spu_dma_list_get(buffer, shared, list, sizeof list, 2, 0, 0);
    spu_dma_putf(buffer, AT(gathered), 32, 2, 0, 0);
    spu_dma_small_putf(buffer + 4, AT(swapped), 4, 2, 0, 0);
    spu_dma_cancel_and_wait_tag_status_all(1 << 2);
    spu_dma_put_uint64(spu_dma_get_uint16(AT(half), 3, 0, 0) * 0x100000001ULL, AT(wide), 3, 0, 0);
    return spu_dma_get_uint8(AT(from) + 5, 3, 0, 0);
}

static int count(uint64_t shared) {
    for (int i = 0; i < increments; ++i) {
        spu_atomic_incr32((uint32_t*)buffer, AT(count));
        spu_atomic_add64((uint64_t*)buffer, AT(wide), 1ULL << 32);
    }
    spu_atomic_compare_and_swap32((uint32_t*)buffer, AT(swapped), 1, 2);
    return (int)spu_atomic_test_and_decr32((uint32_t*)buffer, AT(swapped));
}

// Thread 0 signals thread 1. The register is the last word of its quadword, so the value must be too.
static int signal_neighbour(unsigned index, unsigned word) {
    static volatile uint32_t values[4] __attribute__((aligned(16))) = {0x42, 0, 0, 0x42};
    if (index == 1)
        return (int)spu_read_signal1();
    mfc_put(&values[word], SPU_THREAD_BASE + SPU_THREAD_OFFSET + SPU_THREAD_Sig_Notify_1, 4, 0, 0, 0);
    spu_dma_wait_tag_status_all(1);
    return 0;
}

static int play(enum Part part, uint64_t shared, unsigned index, uint64_t last) {
    switch (part) {
    case arguments:
        spu_thread_group_exit((int)(last >> 32));
        break;
    case printing:
        return spu_printf("%d %5.2f|%-4s|%c %llx %*u %hhd%%\n", -7, 2.5, "ab", 'z', 1ULL << 40, 3, 9, 257);
    case events:
        return exchange_events();
    case transfers:
        return transfer(shared);
    case atomics:
        return count(shared);
    case neighbours:
    case wrong_signal:
        return signal_neighbour(index, part == neighbours ? 3 : 0);
    case wrong_dma:
        spu_dma_get(buffer, shared, 4, 0, 0, 0);
    }
    return -1;
}

int main(uint64_t part, uint64_t shared, uint64_t index, uint64_t last) {
    spu_thread_exit(play(part, shared, index, last));
    return 0;
}
