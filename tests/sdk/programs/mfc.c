// <spu_mfcio.h>, and the intrinsics that reach beyond registers.
#define SPU_MFCIO_INTERRUPT_SAFE
#include "check.h"

#include <spu_mfcio.h>
#include <spu_timer.h>
#include <string.h>

// Neither is volatile: the compiler must keep loads and stores on their own side of a channel instruction.
static unsigned out[64] __attribute__((aligned(128))), in[64] __attribute__((aligned(128)));

static void wait_for(unsigned tag) {
    mfc_write_tag_mask(1 << tag);
    CHECK(mfc_read_tag_status_all() == 1U << tag && mfc_read_tag_mask() == 1U << tag);
}

static void transfers(uint64_t memory) {
    for (unsigned n = 0; n < 64; ++n)
        out[n] = n;
    CHECK(mfc_stat_cmd_queue() == 16);
    mfc_put(out, memory, sizeof out, 5, 0, 0);
    mfc_getf(in, mfc_hl2ea(mfc_ea2h(memory), mfc_ea2l(memory)), sizeof in, 5, 0, 0);
    wait_for(5);
    CHECK(memcmp(in, out, sizeof in) == 0);

    // A local variable whose address only the MFC sees.
    vec_uint4 local = {7, 7, 7, 7};
    mfc_putb(&local, memory, 16, 6, 0, 0);
    mfc_barrier(6);
    spu_mfcdma32(&local, mfc_ea2l(memory) + 16, 16, 6, MFC_GET_CMD);
    wait_for(6);
    CHECK(local[1] == 5);

    const mfc_list_element_t list[]
        __attribute__((aligned(8))) = {{.notify = 1, .size = 32, .eal = memory + 128}, {.size = 16, .eal = memory}};
    mfc_getl(in, memory, list, sizeof list, 7, 0, 0);
    CHECK(mfc_read_list_stall_status() == 1 << 7);
    mfc_write_list_stall_ack(7);
    wait_for(7);
    CHECK(in[0] == 32 && in[7] == 39 && in[8] == 7);

    mfc_sdcrz(memory, 128, 8, 0, 0);
    mfc_sync(8);
    mfc_getb(in, memory, 128, 8, 0, 0);
    wait_for(8);
    CHECK(in[0] == 0 && in[31] == 0);
}

static void reservations(uint64_t memory) {
    mfc_putlluc(out, memory, 0, 0);
    CHECK(mfc_read_atomic_status() == MFC_PUTLLUC_STATUS);
    for (unsigned n = 0; n < 2; ++n) {
        mfc_getllar(in, memory, 0, 0);
        CHECK(mfc_read_atomic_status() == MFC_GETLLAR_STATUS && in[3]++ == 3 + n);
        mfc_putllc(in, memory, 0, 0);
        CHECK(mfc_read_atomic_status() == 0);
    }
    mfc_putllc(in, memory, 0, 0);
    CHECK(mfc_read_atomic_status() == MFC_PUTLLC_STATUS);
}

static void tags(void) {
    CHECK(mfc_tag_reserve() == 0 && mfc_multi_tag_reserve(3) == 1 && mfc_tag_reserve() == 4);
    CHECK(mfc_multi_tag_release(1, 3) == MFC_TAG_VALID && mfc_tag_release(2) == MFC_TAG_INVALID);
    CHECK(mfc_multi_tag_reserve(28) == MFC_TAG_INVALID && mfc_multi_tag_reserve(27) == 5 && mfc_tag_reserve() == 1);
    CHECK(mfc_tag_release(32) == MFC_TAG_INVALID && mfc_multi_tag_reserve(0) == MFC_TAG_INVALID);
}

static volatile int calls;
static void called(void) { ++calls; }
static void ticked(int timer) { calls += timer >= 0; }

static void events(void) {
    spu_write_event_mask(MFC_DECREMENTER_EVENT);
    spu_write_decrementer(1U << 30);
    spu_bisled(called);
    CHECK(calls == 0 && spu_read_event_mask() == MFC_DECREMENTER_EVENT && spu_read_decrementer() <= 1U << 30);
    spu_write_decrementer(1);
    while (!spu_stat_event_status()) {
    }
    spu_bisled(called);
    CHECK(calls == 1 && spu_read_event_status() == MFC_DECREMENTER_EVENT);
    spu_write_event_mask(0);
    spu_write_event_ack(MFC_DECREMENTER_EVENT);

    spu_ienable();
    const unsigned before = mfc_begin_critical_section();
    CHECK((spu_read_machine_status() & 1) == 0);
    mfc_end_critical_section(before);
    CHECK(spu_read_machine_status() & 1);
    spu_idisable();

    // newlib's timers run on interrupts.
    spu_slih_register(MFC_DECREMENTER_EVENT, spu_clock_slih);
    const int timer = spu_timer_alloc(8000, ticked);
    spu_clock_start();
    CHECK(spu_timer_start(timer) == 0);
    while (calls < 4) {
    }
    CHECK(spu_timer_stop(timer) == 0 && spu_clock_read() >= 3 * 8000 && spu_clock_stop() == 0);
}

static void loads_and_stores(void) {
    const qword address = si_from_ptr(out);
    si_stqd((qword)spu_splats(8), address, 32);
    si_stqx(si_lqd(address, 16), address, si_from_int(48));
    CHECK(out[8] == 8 && out[12] == 4 && si_to_int(si_lqx(address, si_from_int(36))) == 8);
    si_stqa((qword)spu_splats(9), 0x30000);
    CHECK(si_to_int(si_lqa(0x30000)) == 9);
    spu_sync();
    spu_sync_c();
    spu_dsync();
}

int main(unsigned long long id, unsigned long long argp) {
    (void)id;
    CHECK(spu_read_in_mbox() == 42);
    CHECK(spu_stat_in_mbox() == 0 && spu_stat_signal1() == 0 && spu_stat_out_mbox() == 1);
    transfers(argp);
    reservations(argp);
    tags();
    events();
    loads_and_stores();
    puts("passed");
}
