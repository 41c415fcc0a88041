// Thread groups, and the SPU's libraries. An argument names a mistake to make instead.
#include "parts.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <sys/event_queue.h>
#include <sys/spu.h>
#include <sys/spu_thread_printf.h>
#include <sys/thread.h>

extern const u8 spu_bin[];

static Shared shared;
static sysSpuImage image;
static sys_spu_group_t group;
static sys_spu_thread_t threads[2];
static u32 cause, group_status;

static void prepare(enum Part part, u32 count) {
    sysSpuThreadGroupAttribute attributes;
    sysSpuThreadGroupAttributeInitialize(attributes);
    sysSpuThreadGroupAttributeName(attributes, "group");
    assert(attributes.nameSize == 6 && strcmp((char*)(u64)attributes.nameAddress, "group") == 0);
    assert(sysSpuThreadGroupCreate(&group, count, 100, &attributes) == 0);
    static const sysSpuThreadAttribute named = {"thread", 7, SPU_THREAD_ATTR_NONE};
    for (u32 i = 0; i < count; ++i) {
        const sysSpuThreadArgument values = {part, (u64)&shared, i, 44ULL << 32};
        assert(sysSpuThreadInitialize(&threads[i], group, i, &image, &named, &values) == 0);
    }
}

// Returns the exit status of one thread.
static s32 finish(u32 index) {
    s32 status = 0;
    assert(sysSpuThreadGroupJoin(group, &cause, &group_status) == 0);
    sysSpuThreadGetExitStatus(threads[index], &status);
    assert(sysSpuThreadGroupDestroy(group) == 0);
    return status;
}

static s32 play(enum Part part, u32 count) {
    prepare(part, count);
    assert(sysSpuThreadGroupStart(group) == 0);
    return finish(count - 1);
}

static void serve_printf(void* queue) {
    sys_event_t event;
    while (sysEventQueueReceive(*(sys_event_queue_t*)queue, &event, 0) == 0 &&
           event.source == SPU_THREAD_EVENT_USER_KEY)
        sysSpuThreadWriteMb(event.data_1, spu_thread_printf(event.data_1, event.data_3));
}

static void check_printing(void (*server)(void*), bool whole_group) {
    assert(sysSpuPrintfInitialize(100, server) == 0);
    prepare(printing, 1);
    assert((whole_group ? sysSpuPrintfAttachGroup(group) : sysSpuPrintfAttachThread(threads[0])) == 0);
    puts("before");
    assert(sysSpuThreadGroupStart(group) == 0 && finish(0) == 35 && sysSpuPrintfFinalize() == 0);
}

static sys_event_queue_t make_queue(s32 type) {
    sys_event_queue_t queue = 0;
    assert(sysEventQueueCreate(&queue, &(sys_event_queue_attr_t){SYS_EVENT_QUEUE_FIFO, type, ""}, 0, 4) == 0);
    return queue;
}

static void check_events(void) {
    const sys_event_queue_t up = make_queue(SYS_EVENT_QUEUE_PPU), down = make_queue(SYS_EVENT_QUEUE_SPU);
    sys_event_port_t port = 0;
    assert(sysEventPortCreate(&port, SYS_EVENT_PORT_LOCAL, 0) == 0 && sysEventPortConnectLocal(port, down) == 0);
    prepare(events, 1);
    assert(sysSpuThreadConnectEvent(threads[0], up, SPU_THREAD_EVENT_USER, event_port) == 0);
    assert(sysSpuThreadBindQueue(threads[0], down, queue_number) == 0 && sysSpuThreadGroupStart(group) == 0);
    sys_event_t event;
    assert(sysEventQueueReceive(up, &event, 0) == 0 && event.data_2 == ((u64)event_port << 32 | 0x123456));
    assert(sysEventPortSend(port, 2, 3, 4) == 0 && sysEventQueueReceive(up, &event, 0) == 0);
    assert((u32)event.data_2 == 2 && event.data_3 == 12 && finish(0) == 0);
}

static void check_transfers(void) {
    for (int i = 0; i < large_size; ++i)
        shared.from[i] = i + i / 256;
    shared.half = 0xbeef;
    assert(play(transfers, 1) == 5 && memcmp(shared.from, shared.to, large_size) == 0);
    assert(shared.gathered[0] == 160 && shared.gathered[31] == 15 && shared.swapped == 0xa4a5a6a7);
    assert(shared.wide == 0xbeef0000beef);

    shared.wide = 0, shared.swapped = 1;
    play(atomics, 2);
    assert(shared.count == 2 * increments && shared.wide == (2ULL * increments) << 32 && shared.swapped < 2);
}

// A group cannot start until it has all its threads, and an image is an ELF file, not the bare bytes of local store.
static void check_refusals(void) {
    sysSpuThreadGroupAttribute attributes = {.nsize = 0};
    sysSpuThreadAttribute unnamed = {.nsize = 0};
    assert(sysSpuThreadGroupCreate(&group, 2, 100, &attributes) == 0);
    assert(sysSpuThreadInitialize(threads, group, 0, &image, &unnamed, &(sysSpuThreadArgument){0}) == 0);
    assert(sysSpuThreadGroupStart(group) == (s32)0x8001000f && sysSpuThreadGroupDestroy(group) == 0);
    sysSpuImage bare;
    assert(sysSpuImageImport(&bare, spu_bin + 0x100, SPU_IMAGE_PROTECT) == (s32)0x80010007);
}

int main(int argc, char** argv) {
    assert(sysSpuInitialize(6, 0) == 0 && sysSpuImageImport(&image, spu_bin, SPU_IMAGE_PROTECT) == 0);
    if (argc > 1 && strcmp(argv[1], "refusals") == 0)
        return check_refusals(), 0;
    if (argc > 1)
        return play(strcmp(argv[1], "signal") == 0 ? wrong_signal : wrong_dma, 2);
    play(arguments, 1);
    assert(cause == SPU_THREAD_GROUP_JOIN_GROUP_EXIT && group_status == 44);
    assert(play(neighbours, 2) == 0x42 && cause == SPU_THREAD_GROUP_JOIN_ALL_THREADS_EXIT);
    check_events();
    check_transfers();
    for (int i = 0; i < 4; ++i)
        check_printing(i & 1 ? serve_printf : NULL, i & 2);
    return 0;
}
