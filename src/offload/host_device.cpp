// The host's vector units. Launches wait in one queue, and any worker of the process takes the next: an actor is locked
// while its kernel runs, so it does not matter whose thread runs it. That evens out the load within a process.
#include "offload/catalogue.h"
#include "offload/clock.h"
#include "offload/device.h"
#include "offload/text.h"

#include <atomic>
#include <mutex>

namespace cellar::offload::detail {
namespace {

/// Those that this processor runs, fastest first. cmake/CellarKernels.cmake compiles for the same names.
std::vector<std::string> instruction_sets() {
    std::vector<std::string> sets;
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw"))
        sets.emplace_back("avx512");
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        sets.emplace_back("avx2");
    sets.emplace_back("sse2");
#elif defined(__aarch64__)
    sets.emplace_back("neon");
#elif defined(__powerpc__)
    if (__builtin_cpu_supports("altivec"))
        sets.emplace_back("altivec");
#endif
    sets.emplace_back("plain");
    return sets;
}

class HostDevice final : public Device {
public:
    HostDevice(std::string target, Finish finish) : target_(std::move(target)), finish_(std::move(finish)) {}

    std::string name() const override { return "host:" + target_; }

    bool submit(std::unique_ptr<Launch> launch) override {
        const std::lock_guard lock(mutex_);
        queue_.push(std::move(launch));
        has_work_.store(true, std::memory_order_relaxed);
        return true;
    }

    const Kind* progress() override {
        if (!has_work_.load(std::memory_order_relaxed))
            return nullptr;
        std::unique_lock lock(mutex_);
        std::unique_ptr<Launch> launch(static_cast<Launch*>(queue_.pop().release()));
        has_work_.store(!queue_.empty(), std::memory_order_relaxed);
        if (!launch)
            return nullptr;

        try {
            const kernel::Code*& known = codes_[launch->kernel];
            const kernel::Code* code = known = known ? known : &find_code(*launch->kernel, target_);
            lock.unlock();
            const std::int64_t begin = now();
            code->entry(launch->arguments.data());
            launch->nanoseconds = now() - begin;
        } catch (...) {
            launch->failure = std::current_exception();
        }
        const Kind* label = launch->kernel_name;
        finish_(std::move(launch));
        return label;
    }

private:
    const std::string target_;
    const Finish finish_;
    std::atomic<bool> has_work_ = false;
    std::mutex mutex_;
    MessageList queue_;
    std::map<const kernel::Declaration*, const kernel::Code*> codes_;
};

} // namespace

std::unique_ptr<Device> open_device(std::string_view name, Device::Finish finish) {
    std::string choices = "host";
    for (const std::string& set : instruction_sets()) {
        if (name.empty() || name == "host" || name == "host:" + set)
            return std::make_unique<HostDevice>(set, std::move(finish));
        choices += ", host:" + set;
    }
    throw Error(text("there is no device \"", name, "\" on this machine; use one of ", choices));
}

} // namespace cellar::offload::detail
