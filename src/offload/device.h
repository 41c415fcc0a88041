// Where kernels run. Each process has one device, which all its workers share.
#pragma once

#include <cellar/offload/launch.h>

#include <functional>

namespace cellar::offload::detail {

class Device {
public:
    /// Hands a launch back, from any thread, once its outputs are in place.
    using Finish = std::function<void(std::unique_ptr<Launch>)>;

    /// Returns only when nothing uses a launch's memory any more.
    virtual ~Device() = default;

    virtual std::string name() const = 0;
    /// Never blocks. The arguments stay in place and untouched until the launch is handed back.
    /// Says whether an idle worker could help by calling `progress`.
    virtual bool submit(std::unique_ptr<Launch> launch) = 0;
    /// Workers call this between messages and when idle. Returns the kernel that it ran on this thread, if any.
    virtual const Kind* progress() = 0;
};

/// Throws Error, with the choices, for a device that is unknown or absent. An empty name means the fastest.
std::unique_ptr<Device> open_device(std::string_view name, Device::Finish finish);

} // namespace cellar::offload::detail
