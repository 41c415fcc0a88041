#include "machine/window.h"

#include "machine/fault.h"
#include "machine/guarded.h"

#include <sys/mman.h>

#include <cerrno>

namespace cellar::machine {
namespace {

constexpr u64 reserved_size = ppu::window_size + 0x10000;
constexpr int anonymous = MAP_ANONYMOUS | MAP_NORESERVE;

/// As on the PPE, a page that allows anything may be read.
u8 entry_for(u8 access) { return page::mapped | access | (access ? page::readable : 0); }
int host_protection(u8 access) { return entry_for(access) & (PROT_READ | PROT_WRITE); }

u64 bits_of(std::span<const u8> bytes) {
    return bytes.size() == 4 ? load_as<u32>(bytes.data()) : load_as<u64>(bytes.data());
}

} // namespace

Window::Window() {
    void* start = mmap(nullptr, reserved_size, PROT_NONE, MAP_PRIVATE | anonymous, -1, 0);
    if (start == MAP_FAILED)
        refuse("cannot reserve 4 GiB of addresses for main memory: raise the limit that `ulimit -v` shows");
    space.memory = static_cast<u8*>(start);
    space.pages = &pages_[0];
}

Window::~Window() { munmap(space.memory, reserved_size); }

void Window::set_entries(u32 address, u32 size, u8 entry) {
    u8 before = 0;
    for (u32 n = address / ppu::page_size; n < (address + size) / ppu::page_size; ++n) {
        before |= pages_[n].load(std::memory_order_relaxed);
        pages_[n].store(entry, std::memory_order_relaxed);
    }
    if (before & page::executable)
        ++space.code_changes;
}

int Window::map(u32 address, u32 size, u8 access, bool shared, int file, i64 offset) {
    // A failure at a fixed address could leave a hole in the window, where the host might put its own memory.
    const int flags = (shared ? MAP_SHARED : MAP_PRIVATE) | (file < 0 ? anonymous : 0);
    void* mapping = mmap(nullptr, size, host_protection(access), flags, file, offset);
    return mapping == MAP_FAILED ? errno : adopt(address, size, access, mapping);
}

int Window::adopt(u32 address, u32 size, u8 access, void* mapping) {
    if (mremap(mapping, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, space.memory + address) == MAP_FAILED) {
        const int cause = errno;
        munmap(mapping, size);
        return cause;
    }
    set_entries(address, size, entry_for(access));
    return 0;
}

void* Window::duplicate(u32 address, u32 size) const {
    void* view = mremap(space.memory + address, 0, size, MREMAP_MAYMOVE);
    return view == MAP_FAILED ? nullptr : view;
}

int Window::protect(u32 address, u32 size, u8 access) {
    if (mprotect(space.memory + address, size, host_protection(access)) != 0)
        return errno;
    set_entries(address, size, entry_for(access));
    return 0;
}

void Window::unmap(u32 address, u32 size) {
    set_entries(address, size, 0);
    if (mmap(space.memory + address, size, PROT_NONE, MAP_PRIVATE | MAP_FIXED | anonymous, -1, 0) == MAP_FAILED)
        refuse("cannot unmap {:#x}, for the host allows no more mappings. Raise vm.max_map_count", address);
}

std::optional<u64> Window::first_without(u8 bit, u64 address, u64 size) const {
    for (u64 at = address; at - address < size; at = (at | (ppu::page_size - 1)) + 1)
        if (!(entry(at) & bit))
            return at;
    return std::nullopt;
}

bool Window::read(u64 address, std::span<u8> into) const {
    return !first_without(page::readable, address, into.size()) &&
           cellar_guarded_copy(into.data(), space.memory + static_cast<u32>(address), into.size()) == 0;
}

bool Window::write(u64 address, std::span<const u8> from) const {
    return !first_without(page::writable, address, from.size()) &&
           cellar_guarded_copy(space.memory + static_cast<u32>(address), from.data(), from.size()) == 0;
}

std::optional<bool> Window::exchange(u64 address, std::span<const u8> expected, std::span<const u8> desired) const {
    if (!(entry(address) & page::writable))
        return std::nullopt;
    const int result =
        cellar_guarded_exchange(space.memory + address, bits_of(expected), bits_of(desired), desired.size());
    return result < 0 ? std::nullopt : std::optional(result != 0);
}

std::string Window::explain_failure(u64 address, u64 size, bool writing) const {
    const std::optional<u64> bad = first_without(writing ? page::writable : page::readable, address, size);
    if (!bad)
        return fmt::format("address {:#x} lies beyond the end of a mapped file, or has just been unmapped. Check the "
                           "file's size, and that nothing frees the memory while it is in use",
                           address);
    if (entry(*bad) & page::readable)
        return fmt::format("address {:#x} is read-only. Look for a write to a constant, a string literal or code",
                           *bad);
    if (entry(*bad))
        return fmt::format("address {:#x} is in a page that allows no access. If that is the guard below a stack, the "
                           "stack has overflowed: move large arrays off it, or make it larger",
                           *bad);
    const char* cure = "Look for a pointer that is wild or freed, or an index out of range";
    if (*bad < 0x10000)
        cure = "Look for a null pointer, or a small number used as a pointer";
    else if (*bad >= ppu::window_size)
        cure = "All memory lies below 4 GiB: look for a wild pointer, or a 32-bit one that was sign-extended";
    return fmt::format("address {:#x} is not mapped. {}", *bad, cure);
}

} // namespace cellar::machine
