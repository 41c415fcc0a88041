/* printf by way of the PPU, for up to 15 values. */
#pragma once

#include <sys/spu_event.h>

__BEGIN_DECLS
int _spu_call_event_va_arg(uint32_t port_and_data, const char* format, ...);
__END_DECLS

#define spu_printf(...) _spu_call_event_va_arg(EVENT_PRINTF_PORT << EVENT_PORT_SHIFT, __VA_ARGS__)
