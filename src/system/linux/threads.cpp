#include "system/linux/threads.h"

#include "system/linux/process.h"

namespace cellar::os {

Thread& Threads::add() {
    const std::lock_guard lock(mutex_);
    // The scheduler holds a thread until its last turn is over.
    std::erase_if(threads_, [this](const std::shared_ptr<Thread>& thread) {
        const bool gone = thread->ended() && !thread->started();
        if (gone)
            count(departed_, *thread);
        return gone;
    });
    try {
        return *threads_.emplace_back(std::make_shared<Thread>(process_, next_number_++));
    } catch (const std::bad_alloc&) {
        throw Failure{EAGAIN};
    }
}

std::vector<std::shared_ptr<Thread>> Threads::living() const {
    const std::lock_guard lock(mutex_);
    std::vector<std::shared_ptr<Thread>> found;
    std::ranges::remove_copy_if(threads_, std::back_inserter(found), &Thread::ended);
    return found;
}

std::shared_ptr<Thread> Threads::find(int id) const {
    const auto all = living();
    const auto found = std::ranges::find(all, id, &Thread::id);
    return found == all.end() ? nullptr : *found;
}

bool Threads::end(Thread& thread) {
    const std::lock_guard lock(mutex_);
    thread.end();
    return std::ranges::all_of(threads_, &Thread::ended);
}

void Threads::start_afresh() {
    for (const auto& thread : living())
        thread->end();
    next_number_ = 0;
}

void Threads::count(Totals& totals, const Thread& thread) {
    totals.instructions += thread.core.instructions;
    totals.cycles = std::max(totals.cycles, thread.clock());
}

Threads::Totals Threads::totals() const {
    Totals totals = departed_;
    for (const auto& thread : threads_)
        count(totals, *thread);
    return totals;
}

} // namespace cellar::os
