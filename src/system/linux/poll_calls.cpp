#include "system/linux/clocks.h"
#include "system/linux/kernel.h"

namespace cellar::os {
namespace {

constexpr u32 most_descriptors = 1 << 16;

/// Says whether the call is over. If not, the thread has been told to wait.
bool ask(Thread& thread, std::vector<pollfd>& files, i64 deadline) {
    if (checked(poll(files.data(), files.size(), 0)) > 0 || thread.now() >= deadline)
        return true;
    kernel_of(thread).watcher.watch(thread, files);
    thread.wait({.deadline = deadline, .outside = true, .on_signal = Wait::OnSignal::fail});
    return false;
}

i64 poll_array(Thread& thread, u64 address, u32 count, i64 deadline) {
    if (count > most_descriptors)
        return -EINVAL;
    std::vector<pollfd> files(count);
    Fields fields(thread, address);
    for (u32 n = 0; n < count; ++n)
        files[n] = {fields.at(8 * n).take<i32>(), fields.take<i16>()};
    if (!ask(thread, files, deadline))
        return 0;
    for (u32 n = 0; n < count; ++n)
        fields.at(8 * n + 6).put<i16>(files[n].revents);
    return std::ranges::count_if(files, &pollfd::revents);
}

/// The three sets are arrays of longs, with a bit for each descriptor.
i64 select_sets(Thread& thread, u32 count, const std::array<u64, 3>& sets, i64 deadline) {
    constexpr std::array<short, 3> asked{POLLIN, POLLOUT, POLLPRI};
    constexpr std::array<short, 3> answers{POLLIN | POLLHUP | POLLERR, POLLOUT | POLLERR, POLLPRI};
    if (count > INT32_MAX)
        return -EINVAL;
    count = std::min(count, most_descriptors);
    const u32 bits = 8 * thread.word_size(), word_count = (count + bits - 1) / bits;
    std::vector<pollfd> files;
    for (u32 set = 0; set < sets.size(); ++set) {
        Fields words(thread, sets[set]);
        for (u32 first = 0; sets[set] && first < count; first += bits)
            for (u64 word = words.take_word(); word; word &= word - 1)
                if (const u32 file = first + std::countr_zero(word); file < count)
                    files.push_back({static_cast<int>(file), asked[set]});
    }
    if (!ask(thread, files, deadline))
        return 0;
    if (std::ranges::any_of(files, [](const pollfd& file) { return file.revents & POLLNVAL; }))
        return -EBADF;
    i64 ready = 0;
    for (u32 set = 0; set < sets.size(); ++set) {
        std::vector<u64> words(sets[set] ? word_count : 0);
        for (const pollfd& file : files)
            if (file.events == asked[set] && (file.revents & answers[set]))
                words[file.fd / bits] |= u64{1} << file.fd % bits, ++ready;
        Fields fields(thread, sets[set]);
        for (const u64 word : words)
            fields.put_words(word);
    }
    return ready;
}

/// Linux leaves in the time what is left of it.
i64 select(Thread& thread, u32 count, const std::array<u64, 3>& sets, Time time, i64 unit) {
    const i64 deadline = time ? thread.deadline_after(to_cycles(take_time(thread, time, unit))) : machine::never;
    const i64 ready = select_sets(thread, count, sets, deadline);
    if (time)
        put_time(thread, time, time_until(thread, deadline), unit);
    return ready;
}

} // namespace

void add_poll_calls(Calls& calls) {
    calls.add("poll", [](Thread& thread, u64 address, u32 count, int milliseconds) {
        return poll_array(thread, address, count,
                          milliseconds < 0 ? machine::never
                                           : thread.deadline_after(to_cycles(milliseconds * millisecond)));
    });
    calls.add("ppoll ppoll_time64", [](Thread& thread, u64 address, u32 count, Time time, u64 mask) {
        mask_during_call(thread, mask);
        return poll_array(thread, address, count, deadline_of(thread, time));
    });
    calls.add("select _newselect", [](Thread& thread, u32 count, u64 reads, u64 writes, u64 exceptions, Time time) {
        return select(thread, count, {reads, writes, exceptions}, time, microsecond);
    });
    calls.add("pselect6 pselect6_time64",
              [](Thread& thread, u32 count, u64 reads, u64 writes, u64 exceptions, Time time, u64 mask) {
                  mask_during_call(thread, mask ? thread.load_word(mask) : 0);
                  return select(thread, count, {reads, writes, exceptions}, time, 1);
              });
}

} // namespace cellar::os
