/* Event queues, and the ports that send to them. */
#pragma once

#include <ppu-lv2.h>

#define SYS_EVENT_QUEUE_PPU 1
#define SYS_EVENT_QUEUE_SPU 2
#define SYS_EVENT_QUEUE_FIFO 1
#define SYS_EVENT_QUEUE_PRIO 2
#define SYS_EVENT_QUEUE_PRIO_INHERIT 3
#define SYS_EVENT_QUEUE_KEY_LOCAL 0
#define SYS_EVENT_QUEUE_FORCE_DESTROY 1
#define SYS_EVENT_PORT_LOCAL 1
#define SYS_EVENT_PORT_NO_NAME 0

typedef struct sys_event_queue_attr {
    u32 attr_protocol;
    s32 type;
    char name[8];
} sys_event_queue_attr_t;

typedef struct sys_event {
    u64 source, data_1, data_2, data_3;
} sys_event_t;

__LV2_CALL(EVENT_QUEUE_CREATE, sysEventQueueCreate, sys_event_queue_t* queue, const sys_event_queue_attr_t* attributes,
           sys_ipc_key_t key, s32 size);
__LV2_CALL(EVENT_QUEUE_DESTROY, sysEventQueueDestroy, sys_event_queue_t queue, s32 mode);
__LV2_CALL(EVENT_QUEUE_DRAIN, sysEventQueueDrain, sys_event_queue_t queue);
__LV2_C s32 sysEventQueueReceive(sys_event_queue_t queue, sys_event_t* event, u64 timeout);

__LV2_CALL(EVENT_PORT_CREATE, sysEventPortCreate, sys_event_port_t* port, int type, u64 name);
__LV2_CALL(EVENT_PORT_DESTROY, sysEventPortDestroy, sys_event_port_t port);
__LV2_CALL(EVENT_PORT_CONNECT_LOCAL, sysEventPortConnectLocal, sys_event_port_t port, sys_event_queue_t queue);
__LV2_CALL(EVENT_PORT_DISCONNECT, sysEventPortDisconnect, sys_event_port_t port);
__LV2_CALL(EVENT_PORT_SEND, sysEventPortSend, sys_event_port_t port, u64 data_1, u64 data_2, u64 data_3);
