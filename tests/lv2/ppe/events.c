// Event queues and flags, and time.
#include "console.h"

static void be_cancelled(u64 queue) {
    u64 event[8];
    EXPECT(receive(queue, 0, event), ECANCELED);
}

CHECK(queues) {
    u64 event[8] = {0};
    u32 port = 0, count = 0;
    const u32 queue = make_queue(1, 2);
    OK(SYS(134, &port, 1, 77));
    EXPECT(SYS(138, port), ENOTCONN);
    OK(SYS(136, port, queue));
    EXPECT(SYS(136, port, queue), EISCONN);
    OK(SYS(138, port, 1, 2, 3));
    OK(SYS(138, port, 4, 5, 6));
    EXPECT(SYS(138, port, 7, 8, 9), EBUSY);
    OK(receive(queue, 0, event));
    EXPECT(event[1] == 77 && event[2] == 1 && event[3] == 2 && event[4] == 3, 1);
    OK(SYS(131, queue, event, 2, &count));
    EXPECT(count == 1 && event[0] == 77 && event[3] == 6, 1);
    EXPECT(receive(queue, 100, event), ETIMEDOUT);

    const u64 waiter = spawn(be_cancelled, queue);
    settle();
    EXPECT(SYS(129, queue, 0), EBUSY);
    OK(SYS(129, queue, 1));
    join(waiter);
    EXPECT(SYS(138, port), ENOTCONN);
    OK(SYS(135, port));
}

enum { all_bits = 1, any_bit = 2, clear_those = 0x10 };

static void await_two_bits(u64 flag) {
    u64 seen = 0;
    OK(SYS(85, flag, 3, all_bits | clear_those, &seen, 0));
    LIB(sys_ppu_thread_exit, seen);
}

CHECK(flags) {
    const u32 attributes[8] = {fifo, [5] = 0x20000};
    u32 flag = 0;
    u64 bits = 0;
    OK(SYS(82, &flag, attributes, 0x101));
    EXPECT(SYS(86, flag, 3, all_bits, 0), EBUSY);
    OK(SYS(86, flag, 3, any_bit, 0));
    EXPECT(SYS(86, flag, 3, all_bits | any_bit, 0), EINVAL);
    const u64 waiter = spawn(await_two_bits, flag);
    OK(SYS(87, flag, 2));
    EXPECT(join(waiter), 0x103);
    OK(SYS(139, flag, &bits));
    EXPECT(bits, 0x100);
}

CHECK(timers) {
    u64 event[8] = {0};
    u32 timer = 0;
    const u32 queue = make_queue(1, 8);
    EXPECT(SYS(147), 79800000);
    OK(SYS(70, &timer));
    EXPECT(SYS(73, timer, 0, 1000), ENOTCONN);
    OK(SYS(75, timer, queue, 5, 6, 7));
    const u64 first = LIB(sys_time_get_system_time) + 2000;
    OK(SYS(73, timer, first, 1000));
    EXPECT(SYS(73, timer, 0, 1000), EBUSY);
    for (u64 due = first; due < first + 3000; due += 1000) {
        OK(receive(queue, 0, event));
        EXPECT(event[1] == 5 && event[2] == 6 && event[3] == 7 && event[4] == due, 1);
        EXPECT((u64)LIB(sys_time_get_system_time) >= due, 1);
    }
    OK(SYS(76, timer));
    OK(SYS(133, queue));
    EXPECT(receive(queue, 3000, event), ETIMEDOUT);
    OK(SYS(71, timer));
}
