// Messages and their receivers, as the scheduler sees them. Not for direct use.
#pragma once

#include <cellar/offload/portable.h>

#include <utility>

#pragma GCC visibility push(default)
namespace cellar::offload {

/// Stands for the value of what has none.
struct Nothing {};

namespace detail {

class ActorBase;
class Shard;

template <class T>
using Value = std::conditional_t<std::is_void_v<T>, Nothing, T>;

enum class Route : std::uint8_t {
    /// To the actor that has the key, wherever it is.
    actor,
    /// To one worker's part of a collection.
    shard,
    /// To the worker in the key's top bits.
    worker,
    /// Back from a device.
    landing,
};

struct Address {
    static constexpr std::uint32_t nowhere = UINT32_MAX;

    std::uint64_t key = 0;
    std::uint32_t collection = nowhere;
    Route route = Route::actor;
    /// Whether the message first went to a worker that its receiver had left.
    bool forwarded = false;

    void pup(Pup& p) { p(key, collection, route, forwarded); }
    bool operator==(const Address&) const = default;
};

class Message : public Portable {
public:
    ~Message() override;
    static void* operator new(std::size_t size); // NOLINT(misc-new-delete-overloads): the pool needs the size back
    static void operator delete(void* block, std::size_t size);
    static void* operator new(std::size_t size, std::align_val_t align) { return ::operator new(size, align); }
    static void operator delete(void* block, std::align_val_t align) { ::operator delete(block, align); }

    /// What errors and timelines call it.
    virtual const Kind& label() const { return portable_kind(); }
    virtual void run(ActorBase& receiver) = 0;
    /// The receiver's home has no such actor. Says whether that is dealt with; if not, the message waits for one.
    virtual bool run_without_receiver(Shard& /*home*/) { return false; }
    /// For a message to all workers.
    virtual std::unique_ptr<Message> clone() const { return nullptr; }
    void portable_state(Pup& /*p*/) override {}

    Message* next = nullptr;
    Address to;
    /// The sending worker, and with it the message's identity in a timeline.
    std::int32_t origin = 0;
    std::uint32_t serial = 0;
    /// What it counts against the limit on waiting messages, in units of 16 bytes.
    std::uint32_t weight = 0;
};

/// A queue that owns its messages.
class MessageList {
public:
    MessageList() = default;
    MessageList(MessageList&& other) noexcept : first_(std::exchange(other.first_, nullptr)), last_(other.last_) {}
    ~MessageList() {
        while (pop()) {
        }
    }

    bool empty() const { return !first_; }
    const Message& front() const { return *first_; }
    void push(std::unique_ptr<Message> message) {
        message->next = nullptr;
        Message*& link = first_ ? last_->next : first_;
        link = last_ = message.release();
    }
    void push_front(std::unique_ptr<Message> message) {
        if (!first_)
            last_ = message.get();
        message->next = first_;
        first_ = message.release();
    }
    std::unique_ptr<Message> pop() {
        return std::unique_ptr<Message>(first_ ? std::exchange(first_, first_->next) : nullptr);
    }
    void append(MessageList& other) {
        if (other.empty())
            return;
        (first_ ? last_->next : first_) = std::exchange(other.first_, nullptr);
        last_ = other.last_;
    }
    void prepend(MessageList& other) {
        other.append(*this);
        append(other);
    }

private:
    Message* first_ = nullptr;
    Message* last_ = nullptr;
};

/// What the runtime keeps in each actor.
struct Life {
    /// Any of these takes the actor off the scheduler's fast path.
    enum Flag : std::uint8_t { locked = 1, leaving = 2, doomed = 4, measured = 8 };

    Shard* shard = nullptr;
    std::uint64_t key = 0;
    /// What arrived while a kernel had the actor locked.
    MessageList held;
    /// Seconds of work since the last balancing.
    float load = 0;
    std::uint32_t contributions = 0;
    std::uint32_t moves = 0;
    /// Unfinished coroutines, which keep the actor where it is.
    std::uint32_t pins = 0;
    std::int32_t destination = 0;
    std::uint8_t flags = 0;
};

class ActorBase : public Portable {
public:
    friend Life& life_of(ActorBase& actor) { return actor.life_; }
    friend const Life& life_of(const ActorBase& actor) { return actor.life_; }

protected:
    /// Takes the identity that the runtime has made ready.
    ActorBase();
    /// For the runtime's own receivers.
    explicit ActorBase(Nothing /*identity*/) {}

private:
    Life life_;
};

/// For `post`, with everything in registers.
void post_owned(Message* message, Address to, std::size_t bytes);
/// Sends a message that holds about `bytes` of memory.
inline void post(std::unique_ptr<Message> message, const Address& to, std::size_t bytes) {
    post_owned(message.release(), to, bytes);
}

/// About how much memory a value owns outside itself.
template <class T>
std::size_t owned_bytes(T& value) {
    if constexpr (std::is_trivially_destructible_v<T>) {
        return 0;
    } else if constexpr (Numbers<T>) {
        return std::size(value) * sizeof(*std::data(value));
    } else if constexpr (is_a<T, std::shared_ptr>) {
        return value.use_count() == 1 ? owned_bytes(*value) + sizeof(*value) : 0;
    } else {
        Pup measure;
        measure(value);
        return measure.size();
    }
}

} // namespace detail
} // namespace cellar::offload
#pragma GCC visibility pop
