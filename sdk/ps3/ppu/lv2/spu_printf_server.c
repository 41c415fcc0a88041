// Cellar serves spu_printf itself, unless the program brings a server. Then this keeps that server's queue and thread.
#include "firmware.h"

#include <sys/event_queue.h>
#include <sys/spu.h>
#include <sys/thread.h>

enum { printf_port = 1, queue_size = 127 };
// A server ends when it receives an event from this source.
static const u64 farewell_source = 0xfee1dead;

static bool own_server;
static sys_event_queue_t queue;
static sys_ppu_thread_t server_thread;

s32 sysSpuPrintfInitialize(int priority, void (*server)(void*)) {
    if (own_server)
        return 0;
    if (!server)
        return sysSpuPrintfInitializeEx(priority, NULL);
    const sys_event_queue_attr_t attributes = {SYS_EVENT_QUEUE_PRIO, SYS_EVENT_QUEUE_PPU, "printf"};
    s32 error = sysEventQueueCreate(&queue, &attributes, SYS_EVENT_QUEUE_KEY_LOCAL, queue_size);
    if (error)
        return error;
    error = sysThreadCreate(&server_thread, server, &queue, priority, 0, THREAD_JOINABLE, "spu_printf");
    if (error)
        sysEventQueueDestroy(queue, 0);
    own_server = !error;
    return error;
}

s32 sysSpuPrintfFinalize(void) {
    if (!own_server)
        return sysSpuPrintfFinalizeEx();
    sys_event_port_t port = 0;
    const s32 error = sysEventPortCreate(&port, SYS_EVENT_PORT_LOCAL, farewell_source);
    if (error)
        return error;
    sysEventPortConnectLocal(port, queue);
    sysEventPortSend(port, 0, 0, 0);
    sysThreadJoin(server_thread, NULL);
    sysEventPortDisconnect(port);
    sysEventPortDestroy(port);
    own_server = false;
    return sysEventQueueDestroy(queue, 0);
}

s32 sysSpuPrintfAttachThread(sys_spu_thread_t thread) {
    return own_server ? sysSpuThreadConnectEvent(thread, queue, SPU_THREAD_EVENT_USER, printf_port)
                      : sysSpuPrintfAttachThreadEx(thread);
}

s32 sysSpuPrintfDetachThread(sys_spu_thread_t thread) {
    return own_server ? sysSpuThreadDisconnectEvent(thread, SPU_THREAD_EVENT_USER, printf_port)
                      : sysSpuPrintfDetachThreadEx(thread);
}

s32 sysSpuPrintfAttachGroup(sys_spu_group_t group) {
    u8 chosen = 0;
    return own_server ? sysSpuThreadGroupConnectEventAllThreads(group, queue, 1 << printf_port, &chosen)
                      : sysSpuPrintfAttachGroupEx(group);
}

s32 sysSpuPrintfDetachGroup(sys_spu_group_t group) {
    return own_server ? sysSpuThreadGroupDisonnectEventAllThreads(group, printf_port)
                      : sysSpuPrintfDetachGroupEx(group);
}
