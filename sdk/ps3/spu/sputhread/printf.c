// The event points to sixteen registers, the format first. Whoever serves it answers with printf's result.
#include <spu_mfcio.h>
#include <stdarg.h>
#include <sys/spu_printf.h>

int _spu_call_event_va_arg(uint32_t port_and_data, const char* format, ...) {
    volatile qword registers[16];
    registers[0] = si_from_ptr((void*)format);
    va_list values;
    va_start(values, format);
    for (int i = 1; i < 16; ++i)
        registers[i] = va_arg(values, qword);
    va_end(values);
    spu_dsync();
    const int error = spu_thread_send_event(port_and_data >> EVENT_PORT_SHIFT, port_and_data, (uintptr_t)registers);
    return error ? error : (int)spu_read_in_mbox();
}
