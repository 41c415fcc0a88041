/* A thread made with THREAD_INTERRUPT runs its function once for each interrupt of the tag that it is established on.
 */
#pragma once

#include <lv2/interrupt.h>
#include <ppu-lv2.h>

#define SYS_HW_THREAD_ANY 0xfffffffeU
#define SYS_HW_THREAD_INVALID 0xffffffffU
#define SYS_INTERRUPT_TAG_ID_INVALID 0xffffffffU

__LV2_CALL(INTERRUPT_TAG_CREATE, sysInterruptTagCreate, sys_interrupt_tag_t* tag, sys_irqoutlet_id_t outlet,
           sys_hw_thread_t hardware_thread);
__LV2_CALL(INTERRUPT_TAG_DESTROY, sysInterruptTagDestroy, sys_interrupt_tag_t tag);
__LV2_CALL(INTERRUPT_THREAD_ESTABLISH, sysInterruptThreadEstablish, sys_interrupt_thread_handle_t* handle,
           sys_interrupt_tag_t tag, sys_ppu_thread_t thread, u64 argument);
__LV2_CALL(INTERRUPT_THREAD_DISESTABLISH, _sysInterruptThreadDisestablish, sys_interrupt_thread_handle_t handle,
           u64* thread_storage);
/* Ends the handler. It does not return to an interrupt thread. */
__LV2_C void sysInterruptThreadEOI(void);
