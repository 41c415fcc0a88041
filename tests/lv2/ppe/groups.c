// Thread groups.
#include "console.h"

enum { group_exit = 1, all_threads_exit = 2, terminated = 4, exclusive = 0x18, user_event = 1 };

typedef struct {
    u32 id, size, threads[6];
} Group;

static u32 image[4];
static volatile u32 counts[2][4] __attribute__((aligned(16)));

static long create(Group* group, u32 size, int priority, u32 type) {
    const u32 attributes[] = {5, narrow("crew"), type, 0};
    group->size = 0;
    if (!image[1] && !image[2])
        OK(LIB(sys_spu_image_import, image, servant, 1));
    return SYS(170, &group->id, size, priority, attributes);
}

static long add(Group* group, enum Order order, u64 a, u64 b) {
    const u32 attributes[3] = {0}, number = group->size++;
    const u64 words[4] = {order, a, b};
    return SYS(172, &group->threads[number], group->id, number, image, attributes, words);
}

static void make_single(Group* group, enum Order order, u64 a, u64 b) {
    OK(create(group, 1, 100, 0));
    OK(add(group, order, a, b));
}

static void expect_end(const Group* group, u32 cause, u32 status) {
    u32 found[2] = {0};
    OK(SYS(178, group->id, &found[0], &found[1]));
    EXPECT(found[0], cause);
    EXPECT(found[1], status);
}

static int status_of(u32 thread) {
    int status = 0;
    OK(SYS(165, thread, &status));
    return status;
}

/// Returns the first thread's status.
static int finish(const Group* group) {
    expect_end(group, all_threads_exit, 0);
    return status_of(group->threads[0]);
}

static int run(const Group* group) {
    OK(SYS(173, group->id));
    return finish(group);
}

static int advances(const volatile u32* count) {
    const u32 before = *count;
    OK(SYS(141, 300));
    return *count != before;
}

static void await_advance(const volatile u32* count) {
    while (!advances(count)) {
    }
}

CHECK(group_states) {
    Group group;
    u32 unused = 0;
    EXPECT(create(&group, 7, 100, 0), EINVAL);
    EXPECT(create(&group, 2, 15, 0), EINVAL);
    EXPECT(create(&group, 2, 100, 2), EINVAL);
    OK(create(&group, 2, 100, 0));
    EXPECT(group.id, 0x04000100);
    OK(add(&group, exit_with_a, 1, 0));
    EXPECT(SYS(178, group.id, &unused, &unused), ESTAT);
    OK(add(&group, exit_with_a, 2, 0));
    EXPECT(group.threads[1], 0x01000100);
    EXPECT(add(&group, exit_with_a, 3, 0), EBUSY);
    EXPECT(SYS(165, group.threads[0], &unused), ESTAT);
    EXPECT(SYS(174, group.id), ESTAT);
    EXPECT(SYS(177, group.id, 0), ESTAT);
    EXPECT(SYS(181, group.threads[0], 0, 0, 4), ESTAT);
    // Each start loads the image afresh.
    for (int n = 0; n < 50; ++n)
        EXPECT(run(&group) << 8 | status_of(group.threads[1]), 101 << 8 | 102);
    OK(SYS(171, group.id));
    EXPECT(SYS(173, group.id), ESRCH);
    EXPECT(SYS(190, group.threads[0], 0), ESRCH);
    OK(LIB(sys_spu_image_close, image));
    EXPECT(LIB(sys_spu_image_close, image), EINVAL);

    OK(LIB(sys_spu_image_import, image, servant, 0));
    make_single(&group, exit_with_a, 5, 0);
    OK(LIB(sys_spu_image_close, image));
    EXPECT(run(&group), 105);
}

CHECK(group_endings) {
    Group group;
    OK(create(&group, 2, 100, 0));
    OK(add(&group, count_for_ever, (u64)counts[0], 0));
    OK(add(&group, exit_group_with_a, 33, 0));
    OK(SYS(173, group.id));
    expect_end(&group, group_exit, 33);

    make_single(&group, count_for_ever, (u64)counts[0], 0);
    OK(SYS(173, group.id));
    EXPECT(SYS(173, group.id), ESTAT);
    EXPECT(SYS(171, group.id), EBUSY);
    EXPECT(SYS(175, group.id), ESTAT);
    OK(SYS(176, group.id));
    OK(SYS(174, group.id));
    EXPECT(advances(counts[0]), 0);
    EXPECT(SYS(176, group.id), ESTAT);
    OK(SYS(175, group.id));
    await_advance(counts[0]);
    OK(SYS(177, group.id, 44));
    EXPECT(advances(counts[0]), 0);
    expect_end(&group, terminated, 44);
}

CHECK(group_priorities) {
    Group first, second, third;
    OK(SYS(169, 6, 5));
    make_single(&first, count_for_ever, (u64)counts[0], 0);
    make_single(&second, count_for_ever, (u64)counts[1], 0);
    EXPECT(create(&third, 2, 100, 0), EINVAL);
    EXPECT(create(&third, 1, 0, exclusive), EBUSY);
    OK(SYS(179, second.id, 200));
    OK(SYS(173, first.id));
    OK(SYS(173, second.id));
    await_advance(counts[0]);
    EXPECT(counts[1][0], 0);
    OK(SYS(179, second.id, 100));
    await_advance(counts[1]), await_advance(counts[0]);
    OK(SYS(179, second.id, 200));
    OK(SYS(177, first.id, 0));
    await_advance(counts[1]);
    OK(SYS(177, second.id, 0));

    OK(SYS(169, 6, 0));
    OK(create(&third, 5, 0, exclusive));
    EXPECT(SYS(174, third.id), EINVAL);
    EXPECT(SYS(169, 6, 1), EBUSY);
}

CHECK(signals_survive_and_the_mailbox_resets) {
    Group group;
    make_single(&group, report_counts, 0, 0);
    const u32 thread = group.threads[0];
    OK(SYS(184, thread, 0, 1));
    for (int n = 0; n < 6; ++n)
        OK(SYS(190, thread, n));
    EXPECT(run(&group), 0x410);
    EXPECT(run(&group), 0x010);

    const u64 words[4] = {exit_with_signal};
    OK(SYS(166, thread, words));
    EXPECT(SYS(187, thread, 4), EINVAL);
    OK(SYS(187, thread, 2));
    EXPECT(SYS(184, thread, 2, 1), EINVAL);
    for (u32 word = 2; word <= 4; word += 2)
        OK(SYS(184, thread, 0, word)), OK(SYS(184, thread, 1, word));
    EXPECT(run(&group), 0x406);
}

/// The second group must not see the first one's window.
CHECK(group_windows) {
    Group groups[2];
    for (int g = 0; g < 2; ++g) {
        OK(create(&groups[g], 6, 100, 0));
        for (int n = 0; n < 6; ++n)
            OK(add(&groups[g], pass_along, (g + 1) << 4 * n, (n + 1) % 6));
    }
    for (int round = 0; round < 20; ++round) {
        for (int g = 0; g < 2; ++g)
            OK(SYS(173, groups[g].id)), OK(SYS(184, groups[g].threads[0], 0, 0));
        for (int g = 0; g < 2; ++g)
            finish(&groups[g]), EXPECT(status_of(groups[g].threads[5]), 0x111111 * (g + 1));
    }
}

CHECK(local_store) {
    Group group;
    u64 value = 0;
    make_single(&group, report_store, free_store + 4, 0);
    const u32 thread = group.threads[0];
    OK(SYS(173, group.id));
    EXPECT(SYS(181, thread, free_store + 2, 0, 4), EINVAL);
    EXPECT(SYS(182, thread, 0x40000, &value, 4), EINVAL);
    OK(SYS(181, thread, free_store, 0x1122334455667788, 8));
    OK(SYS(181, thread, free_store + 5, 0xff, 1));
    OK(SYS(182, thread, free_store + 2, &value, 2));
    EXPECT(value, 0x3344);
    OK(SYS(190, thread, 0));
    EXPECT(finish(&group), 0x55ff7788);
}

CHECK(spus_send_events) {
    Group group;
    u64 event[8] = {0};
    u8 port = 0;
    const u32 queue = make_queue(1, 2);
    make_single(&group, send_event, 9, 55);
    EXPECT(run(&group), ENOTCONN);
    OK(SYS(191, group.threads[0], queue, user_event, 8));
    OK(SYS(251, group.id, queue, 3 << 8, &port));
    EXPECT(port, 9);
    OK(SYS(185, group.id, queue, 1));
    EXPECT(run(&group), 0);
    EXPECT(run(&group), EBUSY);
    OK(receive(queue, 0, event));
    EXPECT(event[1] == 0xffffffff53505500 && event[2] == group.id, 1);
    OK(receive(queue, 0, event));
    EXPECT(event[1] == 0xffffffff53505501 && event[2] == group.threads[0], 1);
    EXPECT(event[3] == 0x900000123 && event[4] == 55, 1);

    const u32 attributes[8] = {fifo, [5] = 0x10000};
    u32 flag = 0;
    OK(SYS(82, &flag, attributes, 0));
    make_single(&group, set_flag_bit, flag, 40);
    OK(SYS(173, group.id));
    OK(SYS(85, flag, 1UL << 40, 1, 0, 0));
    EXPECT(finish(&group), 0);
}

CHECK(spus_receive_events) {
    Group group;
    u32 port = 0;
    const u32 queue = make_queue(2, 2);
    OK(SYS(134, &port, 1, 0));
    OK(SYS(136, port, queue));
    make_single(&group, receive_event, 0x111, 0);
    EXPECT(run(&group), EINVAL);
    EXPECT(SYS(193, group.threads[0], make_queue(1, 1), 5), EINVAL);
    OK(SYS(193, group.threads[0], queue, 5));
    EXPECT(run(&group), EBUSY);

    make_single(&group, receive_event, 0x110, 0);
    OK(SYS(193, group.threads[0], queue, 5));
    OK(SYS(173, group.id));
    settle();
    EXPECT(SYS(177, group.id, 0), ESTAT);
    OK(SYS(138, port, 1, 20, 300));
    EXPECT(finish(&group), 321);
    OK(SYS(173, group.id));
    settle();
    OK(SYS(129, queue, 1));
    EXPECT(finish(&group), ECANCELED);
}

static void attach(u64 group) { counts[0][0] = group; }

CHECK(printf_hooks) {
    EXPECT(LIB(_sys_spu_printf_attach_group, 5), ESTAT);
    OK(LIB(_sys_spu_printf_initialize, descriptor_of(attach)));
    LIB(_sys_spu_printf_attach_group, 5);
    EXPECT(counts[0][0], 5);
}

CHECK(exception_event) {
    Group group;
    u64 event[8] = {0};
    const u32 queue = make_queue(1, 2);
    make_single(&group, put, (u64)counts[0] + 4, 16);
    OK(SYS(185, group.id, queue, 2));
    OK(SYS(173, group.id));
    OK(receive(queue, 0, event));
    EXPECT(event[1] == 0xffffffff53505503 && event[2] == ((u64)group.id << 32 | group.threads[0]), 1);
    OK(SYS(177, group.id, 1));
    expect_end(&group, terminated, 1);
}

static int run_alone(enum Order order, u64 a, u64 b) {
    Group group;
    make_single(&group, order, a, b);
    return run(&group);
}

CHECK(misaligned_signal) { run_alone(put, 0xf005400c, 4); }
CHECK(absent_neighbour) { run_alone(put, 0xf0300000, 16); }
CHECK(c_library) { run_alone(use_printf, 0, 0); }
CHECK(returning) { EXPECT(run_alone(return_from_main, 0, 0), 9); }
CHECK(starving) { run_alone(exit_with_signal, 0, 0); }

CHECK(half_a_group) {
    Group group;
    OK(create(&group, 2, 100, 0));
    OK(add(&group, exit_with_a, 1, 0));
    EXPECT(SYS(173, group.id), ESTAT);
}

CHECK(not_an_image) { EXPECT(LIB(sys_spu_image_import, image, servant + 256, 1), ENOEXEC); }
