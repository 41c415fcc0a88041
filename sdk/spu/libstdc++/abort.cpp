// What would throw an exception prints a message and aborts. Programs often bring their own versions of the weak ones.
#include <__verbose_abort>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <stdexcept>

[[gnu::weak]] void std::__libcpp_verbose_abort(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    abort();
}

namespace {
[[noreturn]] void fail(const char* message) { std::__libcpp_verbose_abort("%s", message); }
} // namespace

void std::__throw_bad_alloc() { fail("an allocation is too large"); }
void std::__throw_runtime_error(const char* message) { fail(message); }

extern "C" {
[[gnu::weak]] void __cxa_pure_virtual() { fail("a pure virtual function was called"); }
[[gnu::weak]] void __cxa_deleted_virtual() { fail("a deleted virtual function was called"); }
void __cxa_bad_cast() { fail("a dynamic_cast to a reference failed"); }
void __cxa_bad_typeid() { fail("typeid was given a null pointer"); }
void __cxa_throw_bad_array_new_length() { fail("new[] was given a bad length"); }
}
