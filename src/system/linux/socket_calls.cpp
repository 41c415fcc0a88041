// Sockets. An address is the same on both sides but for the byte order of its family.
#include "system/linux/clocks.h"
#include "system/linux/kernel.h"
#include "system/linux/streams.h"

#include <fcntl.h>
#include <sys/socket.h>

namespace cellar::os {
namespace {

using Use = Pieces::Use;

struct Address {
    sockaddr_storage storage{};
    socklen_t size = sizeof storage;

    sockaddr* pointer() { return size ? reinterpret_cast<sockaddr*>(&storage) : nullptr; }

    static Address take(const Thread& thread, u64 address, u32 size) {
        if (size > sizeof storage)
            throw Failure{EINVAL};
        Address taken{.size = address ? size : 0};
        thread.memory.read(address, {reinterpret_cast<u8*>(&taken.storage), taken.size});
        taken.storage.ss_family = big_endian(taken.storage.ss_family);
        return taken;
    }

    /// The guest's size says how much room there is, and is then set to how much is needed.
    void put(const Thread& thread, u64 address, u64 size_address) {
        if (!address)
            return;
        storage.ss_family = big_endian(storage.ss_family);
        Fields(thread, address).put_bytes(&storage, std::min(size, thread.memory.load<u32>(size_address)));
        thread.memory.store(size_address, size);
    }
};

void make_pair(Thread& thread, int family, int type, int protocol, u64 address) {
    thread.memory.for_writing(address, 8);
    std::array<int, 2> ends{};
    checked(socketpair(family, type, protocol, ends.data()));
    Fields(thread, address).put<i32>(ends[0], ends[1]);
}

/// Starts to connect without waiting, and then waits as for a write.
i64 connect(Thread& thread, int file, u64 address, u32 size) {
    if (!thread.retrying()) {
        Address peer = Address::take(thread, address, size);
        const int flags = checked(fcntl(file, F_GETFL));
        fcntl(file, F_SETFL, flags | O_NONBLOCK);
        const i64 result = from_host(::connect(file, peer.pointer(), peer.size));
        fcntl(file, F_SETFL, flags);
        if (result != -EINPROGRESS || (flags & O_NONBLOCK))
            return result;
    }
    return when_ready(thread, file, POLLOUT, [file] {
        int error = 0;
        socklen_t length = sizeof error;
        checked(getsockopt(file, SOL_SOCKET, SO_ERROR, &error, &length));
        return -error;
    });
}

i64 accept(Thread& thread, int file, u64 address, u64 size_address, int flags) {
    return when_ready(thread, file, POLLIN, [&] {
        Address peer;
        const int connection = checked(accept4(file, peer.pointer(), &peer.size, flags));
        peer.put(thread, address, size_address);
        return connection;
    });
}

template <auto ask>
void get_name(Thread& thread, int file, u64 address, u64 size_address) {
    Address name;
    checked(ask(file, name.pointer(), &name.size));
    name.put(thread, address, size_address);
}

i64 send(Thread& thread, int file, Pieces pieces, int flags, Address peer) {
    const auto write = [&](std::vector<iovec> part) {
        const msghdr message{peer.pointer(), peer.size, part.data(), part.size()};
        const i64 result = from_host(sendmsg(file, &message, flags | MSG_NOSIGNAL));
        if (result == -EPIPE && !(flags & MSG_NOSIGNAL))
            kernel_of(thread).signals.send({SIGPIPE}, &thread);
        return result;
    };
    return write_all(thread, file, std::move(pieces), write, !(flags & MSG_DONTWAIT));
}

i64 send_to(Thread& thread, int file, u64 address, u64 size, int flags, u64 peer, u32 peer_size) {
    return send(thread, file, {thread, Use::source, address, size}, flags, Address::take(thread, peer, peer_size));
}

/// MSG_WAITALL gives what has arrived, as it may on Linux too.
i64 receive(Thread& thread, int file, Pieces pieces, int flags, u64 peer_address, u64 size_address,
            u64 flags_address = 0) {
    const auto read = [&] {
        Address peer;
        std::vector<iovec> all = pieces.part();
        msghdr message{peer.pointer(), peer.size, all.data(), all.size()};
        const i64 size = pieces.commit(checked(recvmsg(file, &message, flags & ~MSG_WAITALL)));
        peer.size = message.msg_namelen;
        peer.put(thread, peer_address, size_address);
        if (flags_address)
            thread.memory.store(flags_address, message.msg_flags);
        return size;
    };
    return when_ready(thread, file, POLLIN, read, !(flags & MSG_DONTWAIT));
}

i64 receive_from(Thread& thread, int file, u64 address, u64 size, int flags, u64 peer, u64 size_address) {
    return receive(thread, file, {thread, Use::destination, address, size}, flags, peer, size_address);
}

/// Control messages are neither sent nor received.
template <Use use>
i64 move_message(Thread& thread, int file, u64 address, int flags) {
    Fields fields(thread, address);
    const u64 peer = fields.take_word(), size_address = fields.address();
    const u32 peer_size = fields.take<u32>();
    const u64 vectors = fields.take_word();
    Pieces pieces = Pieces::gather(thread, use, vectors, fields.take_word());
    fields.take_word();
    if (use == Use::destination)
        return receive(thread, file, std::move(pieces), flags, peer, size_address, fields.put_words(0).address());
    if (fields.take_word() != 0)
        return -EOPNOTSUPP;
    return send(thread, file, std::move(pieces), flags, Address::take(thread, peer, peer_size));
}

/// Only options made of ints are translated. PowerPC orders six of the socket level's differently.
int host_option(int level, int option) {
    constexpr int first_moved = 16;
    constexpr std::array moved{SO_RCVLOWAT, SO_SNDLOWAT, SO_RCVTIMEO, SO_SNDTIMEO, SO_PASSCRED, SO_PEERCRED};
    if (level != SOL_SOCKET)
        return option;
    if (option >= first_moved && option < first_moved + std::ssize(moved))
        option = moved[option - first_moved];
    if (option > SO_PEERCRED && option != SO_ACCEPTCONN && option != SO_DOMAIN && option != SO_PROTOCOL)
        throw Failure{ENOPROTOOPT};
    return option;
}

i64 set_option(Thread& thread, int file, int level, int option, u64 address, u32 size) {
    std::array<int, 2> values{};
    if (size != sizeof(int) && !(level == SOL_SOCKET && option == SO_LINGER && size == sizeof values))
        return -ENOPROTOOPT;
    for (u32 n = 0; n < size / sizeof(int); ++n)
        values[n] = thread.memory.load<i32>(address + n * sizeof(int));
    return from_host(setsockopt(file, level, host_option(level, option), values.data(), size));
}

void get_option(Thread& thread, int file, int level, int option, u64 address, u64 size_address) {
    std::array<int, 3> values{};
    socklen_t size = std::min<u32>(thread.memory.load<u32>(size_address), sizeof values);
    checked(getsockopt(file, level, host_option(level, option), values.data(), &size));
    for (u32 n = 0; n < size / sizeof(int); ++n)
        thread.memory.store(address + n * sizeof(int), values[n]);
    thread.memory.store(size_address, size);
}

/// The one entrance that older C libraries use, with the arguments in memory.
i64 socketcall(Thread& thread, u32 call, u64 address) {
    constexpr std::pair<const char*, unsigned> choices[] = {
        {"socket", 3},      {"bind", 3},       {"connect", 3},    {"listen", 2},  {"accept", 3},  {"getsockname", 3},
        {"getpeername", 3}, {"socketpair", 4}, {"send", 4},       {"recv", 4},    {"sendto", 6},  {"recvfrom", 6},
        {"shutdown", 2},    {"setsockopt", 5}, {"getsockopt", 5}, {"sendmsg", 3}, {"recvmsg", 3}, {"accept4", 4}};
    if (call - 1 >= std::size(choices))
        return -EINVAL;
    const auto [name, count] = choices[call - 1];
    Calls::Values values{};
    std::generate_n(values.begin(), count, [fields = Fields(thread, address)]() mutable { return fields.take_word(); });
    return kernel_of(thread).calls->serve(thread, name, values);
}

} // namespace

void add_socket_calls(Calls& calls) {
    calls.add("socketcall", socketcall);
    calls.add("socket", [](Thread&, int family, int type, int protocol) {
        // The messages of other families, such as netlink, are in the host's byte order.
        return family == AF_UNIX || family == AF_INET || family == AF_INET6 ? from_host(socket(family, type, protocol))
                                                                            : -EAFNOSUPPORT;
    });
    calls.add("socketpair", make_pair);
    calls.add("bind", [](Thread& thread, int file, u64 address, u32 size) {
        Address own = Address::take(thread, address, size);
        return from_host(bind(file, own.pointer(), own.size));
    });
    calls.forward<int, int>("listen", SYS_listen);
    calls.forward<int, int>("shutdown", SYS_shutdown);
    calls.add("connect", connect);
    calls.add("accept4", accept);
    calls.add("accept",
              [](Thread& thread, int file, u64 address, u64 size) { return accept(thread, file, address, size, 0); });
    calls.add("getsockname", get_name<getsockname>);
    calls.add("getpeername", get_name<getpeername>);
    calls.add("sendto", send_to);
    calls.add("send", [](Thread& thread, int file, u64 address, u64 size, int flags) {
        return send_to(thread, file, address, size, flags, 0, 0);
    });
    calls.add("recvfrom", receive_from);
    calls.add("recv", [](Thread& thread, int file, u64 address, u64 size, int flags) {
        return receive_from(thread, file, address, size, flags, 0, 0);
    });
    calls.add("sendmsg", move_message<Use::source>);
    calls.add("recvmsg", move_message<Use::destination>);
    calls.add("setsockopt", set_option);
    calls.add("getsockopt", get_option);
}

} // namespace cellar::os
