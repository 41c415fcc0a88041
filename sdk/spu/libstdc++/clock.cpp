#include <chrono>
#include <sys/time.h>

namespace chrono = std::chrono;

chrono::system_clock::time_point chrono::system_clock::now() noexcept {
    timeval time;
    gettimeofday(&time, nullptr);
    return from_time_t(time.tv_sec) + microseconds(time.tv_usec);
}

chrono::system_clock::time_point chrono::system_clock::from_time_t(time_t time) noexcept {
    return time_point(seconds(time));
}

time_t chrono::system_clock::to_time_t(const time_point& time) noexcept {
    return duration_cast<seconds>(time.time_since_epoch()).count();
}
