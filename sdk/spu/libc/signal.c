// Signals that a program raises itself. newlib's version would bring malloc into every program that can abort.
#include <errno.h>
#include <signal.h>
#include <unistd.h>

static _sig_func_ptr handlers[NSIG];

static int known(int number) {
    if (number >= 0 && number < NSIG)
        return 1;
    errno = EINVAL;
    return 0;
}

_sig_func_ptr signal(int number, _sig_func_ptr handler) {
    if (!known(number))
        return SIG_ERR;
    const _sig_func_ptr before = handlers[number];
    handlers[number] = handler;
    return before;
}

int raise(int number) {
    if (!known(number))
        return -1;
    if (handlers[number] == SIG_DFL)
        _exit(number);
    if (handlers[number] != SIG_IGN)
        signal(number, SIG_DFL)(number);
    return 0;
}
