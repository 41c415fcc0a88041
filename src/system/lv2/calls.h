// The tables of lv2's system calls, by number, and of its libraries' functions, by a hash of the name. The types of a
// server's parameters say how to read the arguments:
//
//   u32, i32   the low half of a register; a pointer too       Out<T>   a pointer to a result, which must be writable
//   u64, i64   a whole register                                Text     a string
//
// A server returns a Status, a number for r3, nothing for success, or Untouched.
#pragma once

#include "system/lv2/kernel.h"

namespace cellar::lv2 {

using Text = std::string;

template <std::integral T>
class Out {
public:
    Out(const os::AddressSpace& memory, u32 address) : memory_(memory), address_(address) {
        memory.for_writing(address, sizeof(T));
    }
    void put(T value) const { memory_.store(address_, value); }

private:
    const os::AddressSpace& memory_;
    u32 address_;
};

/// The server has set the registers itself.
struct Untouched {};

/// Puts a result in r3, unless the thread is to wait.
void give_result(const Call& call, Status status);

/// The number by which programs import a function.
u32 id_of_function(std::string_view name);

class Calls {
public:
    using Server = std::function<void(Call&)>;

    Calls();

    /// Both give null for what Cellar lacks.
    const Server* system_call(u64 number) const;
    const Server* function(u32 id) const;

    /// A system call, and any functions, separated by spaces, that only make it.
    template <class Typed>
    void add(unsigned number, std::string_view functions, Typed server) {
        add(functions, server);
        add(number, server);
    }
    template <class Typed>
    void add(unsigned number, Typed server) {
        system_calls_[number] = untyped(server, static_cast<decltype(std::function(server))*>(nullptr));
    }
    template <class Typed>
    void add(std::string_view functions, Typed server) {
        add_functions(functions, untyped(server, static_cast<decltype(std::function(server))*>(nullptr)));
    }

private:
    template <class T>
    static T take(const Call& call, unsigned n) {
        const u64 value = call.reg(3 + n);
        if constexpr (std::same_as<T, Text>)
            return call.thread.memory.string(static_cast<u32>(value), longest_text);
        else if constexpr (std::integral<T>)
            return static_cast<T>(value);
        else
            return T(call.thread.memory, static_cast<u32>(value));
    }

    template <class Result, class... Types>
    static Server untyped(auto server, std::function<Result(Call&, Types...)>*) {
        return [server](Call& call) {
            const auto serve = [&]<unsigned... n>(std::integer_sequence<unsigned, n...>) {
                return server(call, take<std::decay_t<Types>>(call, n)...);
            };
            constexpr std::make_integer_sequence<unsigned, sizeof...(Types)> places;
            if constexpr (std::same_as<Result, Untouched>)
                serve(places);
            else if constexpr (std::is_void_v<Result>)
                serve(places), give_result(call, ok);
            else if constexpr (std::same_as<Result, Status>)
                give_result(call, serve(places));
            else
                call.reg(3) = serve(places);
        };
    }
    void add_functions(std::string_view names, const Server& server);

    static constexpr std::size_t longest_text = 16 << 20;
    std::unordered_map<u64, Server> system_calls_, functions_;
};

// Each is in the file of that name.

void add_process_calls(Calls& calls);
void add_thread_calls(Calls& calls);
void add_mutex_calls(Calls& calls);
void add_lock_calls(Calls& calls);
void add_event_calls(Calls& calls);
void add_time_calls(Calls& calls);
void add_memory_calls(Calls& calls);
void add_heap_calls(Calls& calls);
void add_string_calls(Calls& calls);
void add_file_calls(Calls& calls);
void add_image_calls(Calls& calls);
void add_group_calls(Calls& calls);
void add_spu_thread_calls(Calls& calls);
void add_raw_spu_calls(Calls& calls);

/// The wait of an interrupt thread, to which it returns after each interrupt.
void await_interrupt(Call& call);

/// Sentences for calls that Cellar lacks. `name` and `module` may be empty.
std::string explain_missing_call(u64 number);
std::string explain_missing_function(u32 id, std::string name, std::string_view module);

} // namespace cellar::lv2
