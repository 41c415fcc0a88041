// Exceptions, and the cancelling of a blocked thread, which unwinds through a signal's frame.
#include "check.h"

#include <future>
#include <pthread.h>
#include <stdexcept>

namespace {

struct Guard {
    bool& destroyed;
    ~Guard() { destroyed = true; }
};

void* sleep_guarded(void* destroyed) {
    const Guard guard{*static_cast<bool*>(destroyed)};
    sleep(1000);
    return nullptr;
}

} // namespace

int main() {
    std::string message;
    try {
        std::async(std::launch::async, [] { throw std::runtime_error("thrown"); }).get();
    } catch (const std::exception& error) {
        message = error.what();
    }
    CHECK(message == "thrown");

    bool destroyed = false;
    pthread_t thread{};
    void* result = nullptr;
    pthread_create(&thread, nullptr, sleep_guarded, &destroyed);
    usleep(10000);
    CHECK(pthread_cancel(thread) == 0 && pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED && destroyed);
}
