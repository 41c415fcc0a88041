// What a program makes in the kernel and then knows by an id.
#pragma once

#include "system/lv2/status.h"

#include <array>
#include <memory>
#include <unordered_map>
#include <utility>

namespace cellar::lv2 {

/// The top byte of an id, and the argument of sys_process_get_number_of_object.
enum class Kind : u8 {
    group = 0x04,
    shared_memory = 0x08,
    interrupt_tag = 0x0a,
    interrupt_handler = 0x0b,
    event_port = 0x0e,
    timer = 0x11,
    image = 0x22,
    container = 0x3f,
    heap = 0x41,
    pool = 0x42,
    file = 0x73,
    mutex = 0x85,
    condition = 0x86,
    shared_lock = 0x88,
    event_queue = 0x8d,
    light_mutex = 0x95,
    semaphore = 0x96,
    light_condition = 0x97,
    event_flag = 0x98,
};

struct Object {
    virtual ~Object() = default;
    /// 0 once it has been destroyed, though others may still hold it.
    u32 id = 0;
};

/// Each type names its Kind as `kind`.
class Objects {
public:
    template <class T>
    u32 add(const std::shared_ptr<T>& object, Kind kind = T::kind) {
        constexpr std::size_t most = 1 << 20;
        require(by_id_.size() < most, EAGAIN);
        for (;;)
            if (const u32 id = first_id(kind) | (++serial_ & 0xffffff); !by_id_.contains(id))
                return add_as(id, object);
    }
    u32 add_as(u32 id, std::shared_ptr<Object> object) {
        object->id = id;
        by_id_.emplace(id, std::move(object));
        ++counts_[id >> 24];
        return id;
    }
    void remove(Object& object) {
        --counts_[object.id >> 24];
        by_id_.erase(std::exchange(object.id, 0));
    }

    /// Throws Failure with `error` if there is none.
    template <class T>
    std::shared_ptr<T> find(u32 id, Kind kind = T::kind, int error = ESRCH) const {
        const auto found = by_id_.find(id);
        require(found != by_id_.end() && id >> 24 == static_cast<u32>(kind), error);
        return std::static_pointer_cast<T>(found->second);
    }
    bool contains(u32 id) const { return by_id_.contains(id); }
    u32 count(u8 kind) const { return counts_[kind]; }
    static u32 first_id(Kind kind) { return static_cast<u32>(kind) << 24; }

private:
    std::unordered_map<u32, std::shared_ptr<Object>> by_id_;
    std::array<u32, 256> counts_{};
    u32 serial_ = 0;
};

} // namespace cellar::lv2
