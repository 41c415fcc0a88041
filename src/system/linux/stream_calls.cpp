#include "system/linux/clocks.h"
#include "system/linux/kernel.h"
#include "system/linux/streams.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <termios.h>

#include <climits>

namespace cellar::os {

using Use = Pieces::Use;

Pieces::Pieces(const Thread& thread, Use use, u64 address, u64 size) { add(thread, use, address, size); }

Pieces Pieces::gather(const Thread& thread, Use use, u64 address, u64 count) {
    if (count > IOV_MAX)
        throw Failure{EINVAL};
    Pieces pieces;
    for (Fields fields(thread, address); count > 0; --count) {
        const u64 start = fields.take_word();
        pieces.add(thread, use, start, fields.take_word());
    }
    return pieces;
}

void Pieces::add(const Thread& thread, Use use, u64 address, u64 size) {
    // Linux fails a read only when it reaches a bad page, and programs do overstate their buffers.
    if (const auto bad = thread.memory.window().first_without(machine::page::writable, address, size);
        use == Use::destination && bad && *bad != address)
        size = *bad - address;
    buffers_.push_back(use == Use::source ? thread.memory.for_reading(address, size)
                                          : thread.memory.for_writing(address, size));
    size_ += size;
}

std::vector<iovec> Pieces::part(u64 start, u64 most) {
    std::vector<iovec> found;
    for (AddressSpace::Buffer& buffer : buffers_) {
        const u64 skipped = std::min<u64>(start, buffer.bytes().size());
        const u64 size = std::min(buffer.bytes().size() - skipped, most);
        found.push_back({buffer.bytes().data() + skipped, size});
        start -= skipped;
        most -= size;
    }
    return found;
}

i64 Pieces::commit(i64 result) {
    u64 left = std::max<i64>(result, 0);
    for (AddressSpace::Buffer& buffer : buffers_) {
        const u64 size = std::min<u64>(left, buffer.bytes().size());
        buffer.commit(size);
        left -= size;
    }
    return result;
}

namespace {

/// One direction of a descriptor, which no other thread uses meanwhile. A regular file never waits, and needs no turns.
class Claim {
public:
    Claim(const Thread& thread, int file, short events) : file_(file), events_(events) {
        auto& mutexes = kernel_of(thread).stream_mutexes;
        if (struct stat status{}; fstat(file, &status) == 0 && !S_ISREG(status.st_mode))
            lock_ = std::unique_lock(mutexes[(status.st_ino * 2 + (events == POLLIN)) % mutexes.size()]);
    }

    bool is_stream() const { return lock_.owns_lock(); }
    bool would_wait() const {
        if (pollfd asked{file_, events_}; !is_stream() || poll(&asked, 1, 0) != 0)
            return false;
        const int flags = fcntl(file_, F_GETFL);
        return flags >= 0 && !(flags & O_NONBLOCK) && (flags & O_ACCMODE) != (events_ == POLLIN ? O_WRONLY : O_RDONLY);
    }

private:
    int file_;
    short events_;
    std::unique_lock<std::mutex> lock_;
};

i64 await(Thread& thread, int file, short events, Wait wait = {}) {
    kernel_of(thread).watcher.watch(thread, {{file, events}});
    wait.outside = true;
    return thread.wait(std::move(wait));
}

i64 read(Thread& thread, int file, Pieces pieces) {
    const Claim claim(thread, file, POLLIN);
    if (pieces.size() == 0 || !claim.would_wait()) {
        const std::vector<iovec> all = pieces.part();
        return pieces.commit(from_host(readv(file, all.data(), static_cast<int>(all.size()))));
    }
    // A terminal may be set to give up after so many tenths of a second.
    i64 deadline = machine::never;
    if (termios mode{}; tcgetattr(file, &mode) == 0 && !(mode.c_lflag & ICANON) && mode.c_cc[VMIN] == 0)
        deadline = thread.deadline_after(to_cycles(mode.c_cc[VTIME] * second / 10));
    return thread.now() >= deadline ? 0 : await(thread, file, POLLIN, {.deadline = deadline});
}

i64 write(Thread& thread, int file, Pieces pieces) {
    return write_all(thread, file, std::move(pieces), [&](const std::vector<iovec>& part) {
        const i64 result = from_host(writev(file, part.data(), static_cast<int>(part.size())));
        if (result == -EPIPE)
            kernel_of(thread).signals.send({SIGPIPE}, &thread);
        return result;
    });
}

/// Only files have positions, and they never wait.
i64 move_at(int file, Pieces pieces, Use use, i64 offset) {
    const std::vector<iovec> all = pieces.part();
    const int count = static_cast<int>(all.size());
    return use == Use::source ? from_host(pwritev(file, all.data(), count, offset))
                              : pieces.commit(from_host(preadv(file, all.data(), count, offset)));
}

template <Use use>
i64 move_one_at(Thread& thread, int file, u64 address, u64 size, Pair offset) {
    return move_at(file, {thread, use, address, size}, use, offset);
}

template <Use use>
i64 move_many_at(Thread& thread, int file, u64 address, u64 count, u64 low, u64 high) {
    return move_at(file, Pieces::gather(thread, use, address, count), use,
                   static_cast<i64>(thread.wide() ? low : high << 32 | low));
}

void make_pipe(Thread& thread, u64 address, int flags) {
    thread.memory.for_writing(address, 8);
    std::array<int, 2> ends{};
    checked(pipe2(ends.data(), host_open_flags(flags)));
    Fields(thread, address).put<i32>(ends[0], ends[1]);
}

} // namespace

i64 when_ready(Thread& thread, int file, short events, const std::function<i64()>& act, bool may_wait) {
    const Claim claim(thread, file, events);
    return may_wait && claim.would_wait() ? await(thread, file, events) : act();
}

i64 write_all(Thread& thread, int file, Pieces pieces, const std::function<i64(std::vector<iovec>)>& write,
              bool may_wait) {
    const Claim claim(thread, file, POLLOUT);
    // A pipe that is ready takes this much without waiting. A datagram must go whole.
    int kind = SOCK_STREAM;
    socklen_t size = sizeof kind;
    const bool in_parts = may_wait && pieces.size() > PIPE_BUF && claim.is_stream() &&
                          (getsockopt(file, SOL_SOCKET, SO_TYPE, &kind, &size) != 0 || kind == SOCK_STREAM);
    u64& done = thread.progress;
    do {
        if (may_wait && claim.would_wait())
            return await(thread, file, POLLOUT,
                         {.interrupted = [&done] { return done ? std::optional<i64>(done) : std::nullopt; }});
        const i64 result = write(pieces.part(done, in_parts ? PIPE_BUF : UINT64_MAX));
        if (result <= 0)
            return done ? static_cast<i64>(done) : result;
        done += result;
    } while (in_parts && done < pieces.size());
    return static_cast<i64>(done);
}

void add_stream_calls(Calls& calls) {
    calls.add("read", [](Thread& thread, int file, u64 address, u64 size) {
        return read(thread, file, {thread, Use::destination, address, size});
    });
    calls.add("readv", [](Thread& thread, int file, u64 address, u64 count) {
        return read(thread, file, Pieces::gather(thread, Use::destination, address, count));
    });
    calls.add("write", [](Thread& thread, int file, u64 address, u64 size) {
        return write(thread, file, {thread, Use::source, address, size});
    });
    calls.add("writev", [](Thread& thread, int file, u64 address, u64 count) {
        return write(thread, file, Pieces::gather(thread, Use::source, address, count));
    });
    calls.add("pread64", move_one_at<Use::destination>);
    calls.add("pwrite64", move_one_at<Use::source>);
    calls.add("preadv", move_many_at<Use::destination>);
    calls.add("pwritev", move_many_at<Use::source>);
    calls.add("pipe", [](Thread& thread, u64 address) { make_pipe(thread, address, 0); });
    calls.add("pipe2", make_pipe);
}

} // namespace cellar::os
