#include <__verbose_abort>
#include <exception>
#include <utility>

namespace std {

namespace {
terminate_handler handler;
}

terminate_handler get_terminate() noexcept { return handler; }
terminate_handler set_terminate(terminate_handler next) noexcept { return exchange(handler, next); }

void terminate() noexcept {
    if (handler)
        handler();
    __libcpp_verbose_abort("std::terminate was called");
}

bool uncaught_exception() noexcept { return false; }
int uncaught_exceptions() noexcept { return 0; }

} // namespace std
