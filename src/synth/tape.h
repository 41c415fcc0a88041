// A list of items in a third of the room. Most of the cost of adding one would otherwise be touching new pages.
#pragma once

#include "synth/backend.h"

namespace cellar::synth {

class Tape {
public:
    /// An item without its ids, of which only those in use are kept.
    struct Head {
        u32 word;
        u16 form;
        u8 registers;
        u8 labels : 4;
        bool likely : 1;

        unsigned id_count() const { return std::popcount<u8>(registers | labels); }
        Item without_ids() const { return {word, form, registers, labels, likely}; }
    };

    struct Iterator {
        const Head* head;
        const u32* ids;

        Item operator*() const {
            Item item = head->without_ids();
            const u32* id = ids;
            for (unsigned slots = head->registers | head->labels; slots; slots &= slots - 1)
                item.ids[std::countr_zero(slots)] = *id++;
            return item;
        }
        void operator++() { ids += head++->id_count(); }
        bool operator!=(const Iterator& other) const { return head != other.head; }
    };

    Tape() = default;
    explicit Tape(std::span<const Item> items) {
        for (const Item& item : items)
            push_back(item);
    }

    Iterator begin() const { return {heads_.data(), ids_.data()}; }
    Iterator end() const { return {heads_.data() + heads_.size(), ids_.data() + ids_.size()}; }
    std::span<const Head> heads() const { return heads_; }
    std::size_t size() const { return heads_.size(); }
    /// Whether any item has ever been a likely branch.
    bool has_likely() const { return has_likely_; }

    std::vector<Item> items() const {
        std::vector<Item> all;
        all.reserve(size());
        for (const Item& item : *this)
            all.push_back(item);
        return all;
    }

    /// Only the allocator needs to know which acquisition a register is.
    [[gnu::always_inline]] void push_back(const Item& item, bool with_registers = true) {
        if (heads_.size() == heads_.capacity()) [[unlikely]]
            heads_.reserve(4 * heads_.size() + 16);
        const u8 registers = with_registers ? item.registers : 0;
        heads_.push_back({item.word, item.form, registers, item.labels, item.likely});
        if (!(registers | item.labels))
            return;
        has_likely_ |= item.likely;
        for (unsigned slots = registers | item.labels; slots; slots &= slots - 1)
            ids_.push_back(item.ids[std::countr_zero(slots)]);
    }

    /// Returns the item, without its ids.
    Item pop_back() {
        const Head head = heads_.back();
        heads_.pop_back();
        ids_.resize(ids_.size() - head.id_count());
        return head.without_ids();
    }

private:
    std::vector<Head> heads_;
    std::vector<u32> ids_;
    bool has_likely_ = false;
};

} // namespace cellar::synth
