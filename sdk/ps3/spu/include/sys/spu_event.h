/* Events to and from the PPU's queues. Each function returns 0 or one of lv2's error codes. */
#pragma once

#include <stdint.h>
#include <sys/cdefs.h>

#define EVENT_DATA0_MASK 0x00FFFFFF
#define EVENT_PORT_SHIFT 24
#define EVENT_PORT_MAX_NUM 63
#define EVENT_PRINTF_PORT 1U

__BEGIN_DECLS
int spu_thread_send_event(uint8_t port, uint32_t data0, uint32_t data1);
/* Sends without waiting to hear whether the event arrived. */
int spu_thread_throw_event(uint8_t port, uint32_t data0, uint32_t data1);
int spu_thread_receive_event(uint32_t queue, uint32_t* data0, uint32_t* data1, uint32_t* data2);
int spu_thread_tryreceive_event(uint32_t queue, uint32_t* data0, uint32_t* data1, uint32_t* data2);
__END_DECLS
