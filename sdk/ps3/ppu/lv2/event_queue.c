#include <lv2/syscalls.h>
#include <sys/event_queue.h>

// The event comes back in registers.
s32 sysEventQueueReceive(sys_event_queue_t queue, sys_event_t* event, u64 timeout) {
    lv2syscall3(SYSCALL_EVENT_QUEUE_RECEIVE, queue, event, timeout);
    if (!p1 && event)
        REG_PASS_SYS_EVENT_QUEUE_RECEIVE;
    return_to_user_prog(s32);
}
