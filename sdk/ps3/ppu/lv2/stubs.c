// Defines a function for each row of the headers. The arguments are already in the registers where lv2 wants them, so
// one signature serves all. The functions are weak because programs often have their own.
#define __LV2_ROW(kind, number, type, name, ...)                                                                       \
    __attribute__((weak)) type stub_##name(u64, u64, u64, u64, u64, u64, u64, u64) __asm__(#name);                     \
    type stub_##name(u64 a, u64 b, u64 c, u64 d, u64 e, u64 f, u64 g, u64 h) {                                         \
        return (type)__lv2_enter(kind, number, #name, (u64[]){a, b, c, d, e, f, g, h});                                \
    }                                                                                                                  \
    type name(__VA_ARGS__)

#include <lv2/syscalls.h>

#include "firmware.h"

#include <audio/audio.h>
#include <io/kb.h>
#include <io/mouse.h>
#include <io/pad.h>
#include <lv2/spinlock.h>
#include <lv2/system.h>
#include <net/net.h>
#include <rsx/rsx.h>
#include <spurs/spurs.h>
#include <sys/cond.h>
#include <sys/event_queue.h>
#include <sys/file.h>
#include <sys/interrupt.h>
#include <sys/memory.h>
#include <sys/mutex.h>
#include <sys/process.h>
#include <sys/sem.h>
#include <sys/spu.h>
#include <sys/systime.h>
#include <sys/thread.h>
#include <sys/tty.h>
#include <sysmodule/sysmodule.h>
#include <sysutil/msg.h>
#include <sysutil/sysutil.h>
#include <sysutil/video.h>
