// Event queues and event flags, which SPU threads and timers reach as well as PPU threads.
#pragma once

#include "system/lv2/objects.h"
#include "system/lv2/threads.h"

namespace cellar::lv2 {

/// An SPU thread, as a queue sees it.
class Receiver {
public:
    virtual void receive(Status status, const Event& event) = 0;

protected:
    ~Receiver() = default;
};

struct EventQueue : Object {
    static constexpr Kind kind = Kind::event_queue;
    enum Type : u8 { for_ppu = 1, for_spu = 2 };

    Type type = for_ppu;
    u32 depth = 0;
    u64 key = 0;
    std::string name;
    std::deque<Event> events;
    SleepQueue waiters;
    std::deque<Receiver*> receivers;

    /// EBUSY if it is full.
    Status send(const Event& event);
    std::optional<Event> take();
};

/// One end of a line to a queue, which the queue's destruction cuts.
class Connection {
public:
    explicit operator bool() const { return queue_ && queue_->id; }
    void connect(std::shared_ptr<EventQueue> queue, int error = EISCONN) {
        require(!*this, error);
        queue_ = std::move(queue);
    }
    void disconnect() {
        require(bool(*this), ENOTCONN);
        cut();
    }
    void cut() { queue_.reset(); }
    Status send(const Event& event) const { return *this ? queue_->send(event) : Status{ENOTCONN}; }

private:
    std::shared_ptr<EventQueue> queue_;
};

struct EventFlag : Object {
    static constexpr Kind kind = Kind::event_flag;

    u64 bits = 0;
    bool single_waiter = false;
    std::string name;
    SleepQueue waiters;

    void set(u64 more);
    /// If what the thread waits for is there, hands it the bits, clears as it has asked, and returns true.
    bool satisfy(PpuThread& thread);
};

} // namespace cellar::lv2
