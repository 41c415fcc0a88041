#include "system/linux/paths.h"

#include "machine/ppu/executable.h"
#include "system/linux/kernel.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>

namespace cellar::os {
namespace {

namespace fs = std::filesystem;
namespace page = machine::page;

std::string triple(const Process& process) { return process.wide() ? "powerpc64-linux-gnu" : "powerpc-linux-gnu"; }

bool is_library_folder(const Process& process, std::string_view folder) {
    if (folder.starts_with("/usr/"))
        folder.remove_prefix(4);
    return folder == "/lib" || folder == "/lib64" || folder == "/lib/" + triple(process);
}

/// "maps" for /proc/self/maps, or nothing.
std::string_view own_entry(std::string_view path) {
    for (const std::string& folder : {std::string("/proc/self/"), fmt::format("/proc/{}/", getpid())})
        if (path.starts_with(folder))
            return path.substr(folder.size());
    return {};
}

std::string processor_information() {
    std::string text;
    for (unsigned n = 0; n < processors; ++n)
        text += fmt::format("processor\t: {}\ncpu\t\t: Cell Broadband Engine, altivec supported\nclock\t\t: {:f}MHz\n"
                            "revision\t: 5.1 (pvr 0070 0501)\n\n",
                            n, ppu::clock_rate / 1e6);
    return text + fmt::format("timebase\t: {}\nplatform\t: Cell\nmodel\t\t: Cellar\n", ppu::time_base_rate);
}

std::string memory_map(const AddressSpace& memory) {
    std::string text;
    for (const auto& [start, region] : memory.regions()) {
        for (u32 from = start, to = start; from < region.end; from = to) {
            const u8 entry = memory.window().entry(from);
            do
                to += ppu::page_size;
            while (to < region.end && memory.window().entry(to) == entry);
            text += fmt::format("{:08x}-{:08x} {}{}{}{} {:08x} 00:00 0 {}\n", from, to,
                                entry & page::readable ? 'r' : '-', entry & page::writable ? 'w' : '-',
                                entry & page::executable ? 'x' : '-', region.shared ? 's' : 'p',
                                region.name.starts_with('/') ? region.offset + (from - start) : 0, region.name);
        }
    }
    return text;
}

std::optional<std::string> made_up_text(const Process& process, const std::string& path) {
    if (path == "/proc/cpuinfo")
        return processor_information();
    for (const char* set : {"online", "possible", "present"})
        if (path == std::string("/sys/devices/system/cpu/") + set)
            return fmt::format("0-{}\n", processors - 1);
    if (own_entry(path) == "maps")
        return memory_map(process.memory);
    if (own_entry(path) == "cmdline")
        return fmt::format("{}{}", fmt::join(process.launch.arguments, std::string_view("\0", 1)), '\0');
    return std::nullopt;
}

i64 open_text(const std::string& text, int flags) {
    const int file = checked(memfd_create("cellar", flags & O_CLOEXEC ? MFD_CLOEXEC : 0));
    pwrite(file, text.data(), text.size(), 0);
    return file;
}

/// The dynamic linker opens nothing but libraries, their cache and the list to preload. Those of the host would stop
/// it.
bool hidden_from(const Thread& thread, const std::string& path) {
    const auto caller = thread.memory.region_at(thread.core.pc);
    const std::string& interpreter = kernel_of(thread).interpreter;
    return caller && !interpreter.empty() && caller->second.name == interpreter && !ppu::Executable::recognises(path);
}

} // namespace

std::optional<fs::path> find_library(const Process& process, const fs::path& name) {
    std::vector<fs::path> folders{fs::path("/usr") / triple(process) / "lib"};
    if (!process.launch.sdk.empty())
        folders.insert(folders.begin(), process.launch.sdk / (process.wide() ? "lib64" : "lib"));
    for (const fs::path& folder : folders)
        if (std::error_code ignored; is_regular_file(folder / name, ignored))
            return folder / name;
    return std::nullopt;
}

bool names_own_executable(std::string_view path) { return own_entry(path) == "exe"; }

bool is_made_up(const Process& process, const std::string& path) { return made_up_text(process, path).has_value(); }

i64 open_file(const Thread& thread, int folder, const std::string& path, int flags, u32 mode) {
    const Process& process = thread.process;
    fs::path found = names_own_executable(path) ? process.kernel->executable : fs::path(path);
    if ((flags & (O_ACCMODE | O_CREAT | O_TRUNC)) == O_RDONLY) {
        if (const std::optional<std::string> text = made_up_text(process, path))
            return open_text(*text, flags);
        if (is_library_folder(process, found.parent_path().native()))
            found = find_library(process, found.filename()).value_or(found);
        if (hidden_from(thread, found))
            return -ENOENT;
    }
    return from_host(openat(folder, found.c_str(), flags, mode));
}

} // namespace cellar::os
