#include "system/lv2/threads.h"

namespace cellar::lv2 {

std::vector<PpuThread*> SleepQueue::in_order() const {
    std::vector<PpuThread*> sorted;
    for (PpuThread* thread : threads_)
        sorted.insert(by_priority_ ? std::ranges::upper_bound(sorted, thread->priority, {}, &PpuThread::priority)
                                   : sorted.end(),
                      thread);
    return sorted;
}

PpuThread* SleepQueue::first() const {
    if (empty())
        return nullptr;
    return by_priority_ ? *std::ranges::min_element(threads_, {}, &PpuThread::priority) : threads_.front();
}

void SleepQueue::wake(PpuThread& thread, Status status) {
    threads_.erase(std::ranges::find(threads_, &thread));
    thread.sleep.value().result = status;
    thread.thread->wake();
}

void SleepQueue::wake_all(Status status) {
    while (!empty())
        wake(*threads_.front(), status);
}

} // namespace cellar::lv2
