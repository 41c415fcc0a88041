// Raw SPUs.
#include "console.h"

enum Register {
    local_address = 0x3004,
    address_low = 0x300c,
    size_and_tag = 0x3010,
    command = 0x3014,
    queue_status = 0x3104,
    query_type = 0x3204,
    query_mask = 0x321c,
    inbound = 0x400c,
    run_control = 0x401c,
    status = 0x4024,
    next_pc = 0x4034,
};
enum { mailbox_interrupt = 1, stop_interrupt = 2, tag_interrupt = 8 };

static u32 spu;
static volatile u32 heard;

static volatile u32* at(u64 offset) { return (volatile u32*)(0xe0000000 + spu * 0x100000UL + offset); }
static volatile u32* reg(enum Register offset) { return at(0x40000 + offset); }

static void load(void) {
    u32 image[4];
    OK(SYS(169, 6, 2));
    OK(SYS(160, &spu, 0));
    OK(SYS(160, &spu, 0));
    EXPECT(spu, 1);
    EXPECT(SYS(160, image, 0), EAGAIN);
    OK(LIB(sys_spu_image_import, image, servant, 1));
    OK(LIB(sys_raw_spu_image_load, spu, image));
}

static void handle(u64 argument) {
    u64 causes = 0;
    u32 word = 0;
    OK(SYS(154, spu, 2, &causes));
    if (causes & mailbox_interrupt)
        OK(SYS(163, spu, &word)), heard = heard * 16 + word;
    else
        heard = heard * 16 + argument;
    OK(SYS(153, spu, 2, causes & mailbox_interrupt ? mailbox_interrupt : stop_interrupt));
    SYS(88);
    LIB(sys_process_exit, 3);
}

CHECK(raw_interrupts) {
    u32 tag = 0, handler = 0;
    load();
    const u64 thread = spawn_with(handle, 0, 0, for_interrupts);
    EXPECT(SYS(150, spu, 1, 0, &tag), EINVAL);
    OK(SYS(150, spu, 2, 0, &tag));
    OK(SYS(84, &handler, tag, thread, 15));
    OK(SYS(151, spu, 2, mailbox_interrupt | stop_interrupt));
    *reg(inbound) = interrupt, *reg(inbound) = 1, *reg(inbound) = 2, *reg(inbound) = 0;
    *reg(run_control) = 1;
    while (heard < 0x100) {
    }
    EXPECT(heard, 0x24f);
    EXPECT(*reg(status), 0x12340002);
    EXPECT(SYS(81, tag), EBUSY);
    OK(LIB(sys_interrupt_thread_disestablish, handler));
    OK(SYS(81, tag));
    OK(SYS(161, spu));
    EXPECT(SYS(161, spu), ESRCH);
}

CHECK(reading_the_status_queues_a_proxy_command) {
    static volatile u32 source[4] __attribute__((aligned(16))) = {0xfeed};
    u64 causes = 0;
    load();
    *reg(local_address) = free_store, *reg(address_low) = narrow(source), *reg(size_and_tag) = 16 << 16 | 3;
    *reg(command) = 0x40;
    settle();
    EXPECT(*at(free_store), 0);
    EXPECT(*reg(command), 0);
    *reg(query_mask) = 1 << 3, *reg(query_type) = 2;
    while (!(causes & tag_interrupt))
        OK(SYS(154, spu, 2, &causes)), OK(SYS(43));
    EXPECT(*at(free_store), 0xfeed);
    *reg(command) = 0x40;
    EXPECT(*reg(command), 1);

    *reg(next_pc) = 0xfffc0007;
    EXPECT(*reg(next_pc), 5);
}

CHECK(a_short_run_is_seen_running) {
    load();
    for (int round = 0; round < 20; ++round) {
        *at(free_store) = 0x1234, *reg(next_pc) = free_store;
        *reg(run_control) = 1;
        while (!(*reg(status) & 1)) {
        }
        while (*reg(status) != 0x12340002) {
        }
    }
}

CHECK(raw_fault) {
    load();
    *reg(inbound) = put;
    *reg(run_control) = 1;
    while (*reg(status) != 0x1020002) {
    }
}
