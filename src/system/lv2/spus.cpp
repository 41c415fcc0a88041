#include "system/lv2/spus.h"

namespace cellar::lv2 {
namespace {

constexpr std::size_t most_groups = 255;

u64 instructions_of(const Group& group) {
    u64 total = 0;
    for (const auto& thread : group.threads)
        total += thread->instructions();
    return total;
}

} // namespace

bool Spus::fit(unsigned new_raw_limit, const Group* more) const {
    unsigned kept = 0, largest_shared = 0;
    const auto add = [&](const Group* group) {
        if (group && group->has_context())
            largest_shared = std::max(largest_shared, group->size);
        else if (group)
            kept += group->size;
    };
    add(more);
    for (const Slot& slot : slots_)
        add(slot.group.get());
    return new_raw_limit + kept + largest_shared <= count &&
           most_raw - std::ranges::count(raw, nullptr) <= new_raw_limit;
}

void Spus::add(const std::shared_ptr<Group>& group) {
    sweep();
    const std::size_t place = std::ranges::find(slots_, nullptr, &Slot::group) - slots_.begin();
    require(place < most_groups, EAGAIN);
    slots_.resize(std::max(slots_.size(), place + 1));
    slots_[place].group = group;
    kernel_.objects.add_as(Objects::first_id(Kind::group) | slots_[place].uses++ << 16 | (place + 1) << 8, group);
}

SpuThread& Spus::find_thread(u32 id) const {
    const auto& threads = kernel_.objects.find<Group>(Objects::first_id(Kind::group) | (id & 0xffffff))->threads;
    require(id >> 24 < threads.size(), ESRCH);
    return *threads[id >> 24];
}

void Spus::remove(Group& group) {
    retired_groups_.push_back(std::move(slots_[(group.id >> 8 & 0xff) - 1].group));
    group.retire();
    kernel_.objects.remove(group);
    share_out();
}

void Spus::remove_raw(unsigned number) {
    sweep();
    retired_raw_.emplace_back(std::move(raw[number]))->retire();
}

void Spus::sweep() {
    std::erase_if(retired_groups_, [this](const auto& group) {
        const bool left = std::ranges::all_of(group->threads, &SpuThread::left);
        past_instructions_ += left ? instructions_of(*group) : 0;
        return left;
    });
    std::erase_if(retired_raw_, [this](const auto& spu) {
        const bool left = spu->left();
        past_instructions_ += left ? spu->instructions() : 0;
        return left;
    });
}

void Spus::share_out() {
    unsigned spare = count - raw_limit;
    std::vector<Group*> waiting;
    for (const Slot& slot : slots_) {
        Group* group = slot.group.get();
        if (group && !group->has_context())
            spare -= group->size;
        if (group && group->has_context() && group->wants_spus())
            waiting.push_back(group);
        else if (group)
            group->allow(group->wants_spus());
    }
    std::ranges::sort(waiting, {}, &Group::priority);
    unsigned spare_for_equals = spare;
    for (const Group* before = nullptr; Group * group : waiting) {
        if (!before || before->priority != group->priority)
            spare_for_equals = spare;
        group->allow(group->size <= spare_for_equals);
        spare -= group->may_run() ? std::min(spare, group->size) : 0;
        before = group;
    }
}

unsigned Spus::free_ordinal() const {
    std::set<unsigned> taken;
    for (const auto& spu : raw)
        if (spu)
            taken.insert(spu->number());
    for (const Slot& slot : slots_)
        for (std::size_t n = 0; slot.group && n < slot.group->threads.size(); ++n)
            taken.insert(slot.group->threads[n]->number());
    unsigned ordinal = 0;
    while (taken.contains(ordinal))
        ++ordinal;
    return ordinal;
}

u64 Spus::instructions() const {
    u64 total = past_instructions_;
    for (const Slot& slot : slots_)
        total += slot.group ? instructions_of(*slot.group) : 0;
    for (const auto& group : retired_groups_)
        total += instructions_of(*group);
    for (const auto& spu : raw)
        total += spu ? spu->instructions() : 0;
    for (const auto& spu : retired_raw_)
        total += spu->instructions();
    return total;
}

} // namespace cellar::lv2
