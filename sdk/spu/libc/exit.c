// The references are weak, so that a program pays for exit handlers and for stdio only if it uses them.
#include <reent.h>
#include <stdlib.h>
#include <unistd.h>

void __run_exit_handlers(int status) __attribute__((weak));
void _fini(void) __attribute__((weak));
extern struct _reent _impure_data __attribute__((weak));

void exit(int status) {
    if (__run_exit_handlers)
        __run_exit_handlers(status);
    if (_fini)
        _fini();
    if (&_impure_data && _impure_data.__cleanup)
        _impure_data.__cleanup(&_impure_data);
    _exit(status);
}
