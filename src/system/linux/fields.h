#pragma once

#include "system/linux/thread.h"

namespace cellar::os {

/// Walks a C struct in the guest's memory, aligning each field as the PowerPC ABIs do. A word is a pointer or a long,
/// so that one list of fields serves both widths.
class Fields {
public:
    Fields(const Thread& thread, u64 address) : thread_(thread), start_(address) {}

    template <std::integral T>
    T take() {
        return thread_.memory.load<T>(next(sizeof(T)));
    }
    u64 take_word() { return thread_.load_word(next(thread_.word_size())); }
    i64 take_long() { return thread_.wide() ? take<i64>() : take<i32>(); }

    template <std::integral T>
    Fields& put(auto... values) {
        (thread_.memory.store(next(sizeof(T)), static_cast<T>(values)), ...);
        return *this;
    }
    Fields& put_words(auto... values) { return thread_.wide() ? put<u64>(values...) : put<u32>(values...); }
    Fields& put_bytes(const void* bytes, std::size_t size) {
        thread_.memory.write(address(), {static_cast<const u8*>(bytes), size});
        offset_ += size;
        return *this;
    }
    Fields& put_zeroes(std::size_t size) { return put_bytes(std::vector<u8>(size).data(), size); }

    Fields& at(u64 offset) {
        offset_ = offset;
        return *this;
    }
    u64 address() const { return start_ + offset_; }

private:
    u64 next(u64 size) {
        offset_ = ((offset_ + size - 1) & -size) + size;
        return address() - size;
    }

    const Thread& thread_;
    const u64 start_;
    u64 offset_ = 0;
};

} // namespace cellar::os
