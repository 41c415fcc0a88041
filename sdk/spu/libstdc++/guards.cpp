// Guards for static variables in functions. There is only one thread, so all that matters is the ABI's first byte.

extern "C" {
int __cxa_guard_acquire(const char* guard) { return !*guard; }
void __cxa_guard_release(char* guard) { *guard = 1; }
void __cxa_guard_abort(char*) {}
}
