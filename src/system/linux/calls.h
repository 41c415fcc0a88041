// The table of Linux's system calls. A call is registered by name, and so gets whatever number it has in the program's
// width, if any. The types of its server's parameters say how to read the arguments:
//
//   int, u32   the low half of a register          Pair   64 bits, in two registers in a 32-bit program
//   u64        a pointer or an unsigned long       Time   a pointer to a timespec
//   i64        a long                              Path   a file's name, as the host knows it
#pragma once

#include "system/linux/fields.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <unordered_map>

namespace cellar::os {

struct Pair {
    i64 value;
    operator i64() const { return value; }
};

struct Time {
    u64 address;
    /// Whether its fields have 64 bits.
    bool wide;
    explicit operator bool() const { return address != 0; }
    /// The one after it, as in an itimerspec.
    Time next() const { return {address + (wide ? 16 : 8), wide}; }
};

using Path = std::string;

/// The result of a host call as the guest's.
inline i64 from_host(i64 result) { return result < 0 ? -errno : result; }

class Calls {
public:
    using Values = std::array<u64, 6>;

    explicit Calls(bool for_wide);
    const bool wide;

    /// Names an unknown call, once, and gives ENOSYS.
    i64 serve(Thread& thread, u64 number) const;
    /// For the calls that only choose another.
    i64 serve(Thread& thread, std::string_view name, const Values& values) const;

    /// `names` are separated by spaces.
    template <class Server>
    void add(std::string_view names, Server server) {
        add_typed(names, server, static_cast<decltype(std::function(server))*>(nullptr));
    }
    /// A call that the host's of that number can serve as it is.
    template <class... Types>
    void forward(std::string_view names, long host_number) {
        add(names, [host_number](Thread&, const Types&... values) {
            return from_host(syscall(host_number, plain(values)...));
        });
    }

private:
    struct Arguments {
        Thread& thread;
        const Values& values;
        bool wide_time;
        unsigned next = 0;
        /// Where a relative path starts: an int that comes just before it is a folder's descriptor.
        int folder = AT_FDCWD;

        Path take_path();

        template <class T>
        T take() {
            if constexpr (std::same_as<T, Pair>) {
                if (thread.wide())
                    return {take<i64>()};
                // A pair starts at an odd register.
                next += next % 2 + 2;
                return {static_cast<i64>(values[next - 2] << 32 | values[next - 1])};
            } else if constexpr (std::same_as<T, Time>) {
                return {take<u64>(), wide_time};
            } else if constexpr (std::same_as<T, Path>) {
                return take_path();
            } else if constexpr (std::same_as<T, int>) {
                return folder = static_cast<int>(values[next++]);
            } else if constexpr (std::same_as<T, i64>) {
                return thread.wide() ? static_cast<i64>(take<u64>()) : take<i32>();
            } else {
                return static_cast<T>(values[next++]);
            }
        }
    };
    using Untyped = std::function<i64(Arguments&)>;
    struct Row {
        std::string_view name;
        Untyped server;
    };

    template <class Result, class... Types>
    void add_typed(std::string_view names, auto server, std::function<Result(Thread&, Types...)>*) {
        add_untyped(names, [server](Arguments& arguments) {
            // Braces take the arguments in order.
            std::tuple<Thread&, std::decay_t<Types>...> values{arguments.thread,
                                                               arguments.take<std::decay_t<Types>>()...};
            if constexpr (std::is_void_v<Result>)
                return std::apply(server, values), i64{0};
            else
                return static_cast<i64>(std::apply(server, values));
        });
    }
    void add_untyped(std::string_view names, const Untyped& server);
    static i64 serve(Thread& thread, const Row& row, const Values& values);
    static const char* plain(const Path& path) { return path.c_str(); }
    static i64 plain(i64 value) { return value; }

    std::vector<Row> rows_;
    std::unordered_map<std::string_view, unsigned> numbers_;
};

// Each is in the file of that name.

void add_file_calls(Calls& calls);
void add_folder_calls(Calls& calls);
void add_stream_calls(Calls& calls);
void add_poll_calls(Calls& calls);
void add_socket_calls(Calls& calls);
void add_terminal_calls(Calls& calls);
void add_memory_calls(Calls& calls);
void add_time_calls(Calls& calls);
void add_timer_calls(Calls& calls);
void add_signal_calls(Calls& calls);
void add_futex_calls(Calls& calls);
void add_thread_calls(Calls& calls);
void add_child_calls(Calls& calls);
void add_host_calls(Calls& calls);

} // namespace cellar::os
