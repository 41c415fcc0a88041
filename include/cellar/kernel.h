// What a kernel's source and its callers share. This header is freestanding.
//
// A kernel is a class with one static function, `run`, whose parameters are fixed-width numbers and the spans below.
// Declare it in a header. Define it in a source given to cellar_add_kernels, followed by CELLAR_KERNEL(Name).
#pragma once

#include <stddef.h>
#include <stdint.h>

#define CELLAR_INLINE [[gnu::always_inline]] inline

#pragma GCC visibility push(default)
namespace cellar::kernel {

enum class Access : uint8_t { value, read_only, read_write, write_only };

template <class T, Access How>
class Span {
public:
    CELLAR_INLINE Span(T* items, size_t count) : items_(items), count_(count) {}

    CELLAR_INLINE T* data() const { return items_; }
    CELLAR_INLINE size_t size() const { return count_; }
    CELLAR_INLINE T* begin() const { return items_; }
    CELLAR_INLINE T* end() const { return items_ + count_; }
    CELLAR_INLINE T& operator[](size_t index) const { return items_[index]; }

private:
    T* items_;
    size_t count_;
};

template <class T>
using In = Span<const T, Access::read_only>;
template <class T>
using InOut = Span<T, Access::read_write>;
/// Starts with unspecified contents, so the kernel must set every item.
template <class T>
using Out = Span<T, Access::write_only>;

/// With an Argument, all that a device needs to move data there and back in its own byte order.
struct Parameter {
    Access access;
    uint8_t item_bytes;

    bool operator==(const Parameter&) const = default;
};

struct Argument {
    void* items;
    size_t count;
};

struct Declaration {
    /// The compiler's text for a function that has the kernel as its template argument.
    const char* raw_name;
    const Parameter* parameters;
    size_t parameter_count;
};

/// A kernel compiled for one target.
struct Code {
    const Declaration* declaration;
    const char* target;
    void (*entry)(const Argument*);
};

/// A library calls these as it is loaded and unloaded.
void enlist(const Code& code);
void withdraw(const Code& code);

namespace detail {

template <class T>
struct Passing {
    static_assert(
        !__is_class(T) && sizeof(T) <= 8 && requires(T number) { number* number; },
        "A kernel takes numbers, and In, InOut and Out spans of numbers.");
    using Item = T;
    static constexpr Access access = Access::value;
    CELLAR_INLINE static T from(const Argument& argument) { return *static_cast<const T*>(argument.items); }
};
template <class T, Access How>
struct Passing<Span<T, How>> {
    using Item = typename Passing<T>::Item;
    static constexpr Access access = How;
    CELLAR_INLINE static Span<T, How> from(const Argument& argument) {
        return {static_cast<T*>(argument.items), argument.count};
    }
};

template <class Kernel>
constexpr const char* raw_name() {
    return __PRETTY_FUNCTION__;
}

template <class Kernel, class Function = decltype(&Kernel::run)>
struct Described;
template <class Kernel, class... P>
struct Described<Kernel, void (*)(P...)> {
    static constexpr Parameter parameters[] = {{Passing<P>::access, sizeof(typename Passing<P>::Item)}..., {}};
    static constexpr Declaration declaration{raw_name<Kernel>(), parameters, sizeof...(P)};

    /// Counts out the positions, one for each parameter.
    template <size_t... Position>
    static void entry([[maybe_unused]] const Argument* arguments) {
        if constexpr (sizeof...(Position) < sizeof...(P))
            entry<Position..., sizeof...(Position)>(arguments);
        else
            Kernel::run(Passing<P>::from(arguments[Position])...);
    }
};

} // namespace detail
} // namespace cellar::kernel
#pragma GCC visibility pop

#ifndef CELLAR_KERNEL_TARGET
#define CELLAR_KERNEL_TARGET "plain"
#endif

#define CELLAR_KERNEL_JOIN(a, b) a##b
#define CELLAR_KERNEL_NAME(part, line) CELLAR_KERNEL_JOIN(cellar_kernel_##part, line)
// The two functions run on any processor, whatever the file is compiled for, so they only pass an address.
#define CELLAR_KERNEL_AT(number, ...)                                                                                  \
    namespace {                                                                                                        \
    constexpr ::cellar::kernel::Code CELLAR_KERNEL_NAME(code, number){                                                 \
        &::cellar::kernel::detail::Described<__VA_ARGS__>::declaration, CELLAR_KERNEL_TARGET,                          \
        &::cellar::kernel::detail::Described<__VA_ARGS__>::template entry<>};                                          \
    [[gnu::constructor]] void CELLAR_KERNEL_NAME(load, number)() {                                                     \
        ::cellar::kernel::enlist(CELLAR_KERNEL_NAME(code, number));                                                    \
    }                                                                                                                  \
    [[gnu::destructor]] void CELLAR_KERNEL_NAME(unload, number)() {                                                    \
        ::cellar::kernel::withdraw(CELLAR_KERNEL_NAME(code, number));                                                  \
    }                                                                                                                  \
    }                                                                                                                  \
    static_assert(true)
/// Offers a kernel that this source defines to the devices.
#define CELLAR_KERNEL(...) CELLAR_KERNEL_AT(__COUNTER__, __VA_ARGS__)
