#include "system/linux/loader.h"

#include "machine/fault.h"
#include "machine/ppu/executable.h"
#include "system/linux/kernel.h"
#include "system/linux/paths.h"
#include "system/linux/signal_frames.h"
#include "system/lv2/extension.h"

#include <elf.h>
#include <sys/random.h>

namespace cellar::os {
namespace {

using machine::refuse;
using ppu::Executable;
using ppu::page_size;

/// Where the linker puts a program that cannot be moved.
constexpr u32 program_base = 0x10000000;
constexpr u32 stack_top = ppu::device_base - 0x10000;
constexpr u64 smallest_stack = 8 << 20, largest_stack = 256 << 20, stack_guard = 1 << 20;
/// 32-bit, 64-bit, VMX, floats, paging, Cell and two hardware threads.
constexpr u64 hardware_capabilities = 0xdc014000;
constexpr u64 ticks_a_second = 100;

u32 page_of(u32 address) { return address & -page_size; }
u64 end_of(const Executable& file) { return whole_pages(file.segments.back().address + file.segments.back().size); }

void map_stack(AddressSpace& memory) {
    rlimit limit{};
    getrlimit(RLIMIT_STACK, &limit);
    const u64 size = whole_pages(std::clamp<u64>(limit.rlim_cur, smallest_stack, largest_stack));
    const u64 bottom = stack_top - size - stack_guard;
    memory.map({.address = bottom, .size = ppu::device_base - bottom, .access = 0, .fixed = true, .name = "[guard]"});
    memory.map({.address = stack_top - size, .size = size, .fixed = true, .name = "[stack]"});
}

void start_at(Thread& thread, const Executable& file, u32 bias) {
    const u64 entry = file.entry + static_cast<u64>(bias);
    thread.core.pc = static_cast<u32>(entry);
    const auto readable = [&](u64 address, u64 size) {
        return !thread.memory.window().first_without(machine::page::readable, address, size);
    };
    if (file.wide && file.entry < ppu::window_size && readable(thread.core.pc, 16)) {
        Fields descriptor(thread, thread.core.pc);
        thread.core.pc = static_cast<u32>(descriptor.take_word() + bias);
        thread.core.state.gpr[2] = static_cast<u32>(descriptor.take_word() + bias);
    }
    if (file.entry == 0 || file.entry >= ppu::window_size || thread.core.pc % 4 || !readable(thread.core.pc, 4))
        refuse("{}: the entry point {:#x} does not lead to code. If this is a library, run a program that uses it.",
               file.name, file.entry);
}

/// From the stack pointer up: the count of arguments, pointers to them and to the environment, the auxiliary vector,
/// and the strings.
void fill_stack(Thread& thread, const Executable& program, u32 bias, u32 interpreter_base) {
    const Launch& launch = thread.process.launch;
    u64 top = stack_top;
    const auto push = [&](std::string_view text) {
        top -= text.size() + 1;
        Fields(thread, top).put_bytes(text.data(), text.size());
        return top;
    };
    std::string random(16, 0);
    getrandom(random.data(), random.size(), 0);
    const u64 random_bytes = push(random), platform = push("ppc-cell-be"), file_name = push(launch.program.native());

    // The strings too ascend, as programs that rewrite their arguments expect.
    std::vector<u64> words;
    for (const auto* strings : {&launch.environment, &launch.arguments}) {
        words.push_back(0);
        for (auto text = strings->rbegin(); text != strings->rend(); ++text)
            words.push_back(push(*text));
    }
    words.push_back(launch.arguments.size());
    std::ranges::reverse(words);

    const std::optional<u32> table = program.address_of_offset(program.segment_table_offset);
    const std::pair<u64, u64> auxiliary[] = {
        // Old start-up code looks for the vector at the next multiple of 16, and these let it land anywhere.
        {AT_IGNOREPPC, AT_IGNOREPPC},
        {AT_IGNOREPPC, AT_IGNOREPPC},
        {AT_DCACHEBSIZE, machine::line_size},
        {AT_ICACHEBSIZE, machine::line_size},
        {AT_UCACHEBSIZE, 0},
        {AT_SYSINFO_EHDR, kernel_of(thread).trampolines},
        {AT_HWCAP, hardware_capabilities},
        {AT_HWCAP2, 0},
        {AT_PAGESZ, page_size},
        {AT_CLKTCK, ticks_a_second},
        {AT_PHDR, table ? *table + bias : 0},
        {AT_PHENT, program.wide ? sizeof(Elf64_Phdr) : sizeof(Elf32_Phdr)},
        {AT_PHNUM, program.segment_table_entries},
        {AT_BASE, interpreter_base},
        {AT_FLAGS, 0},
        {AT_ENTRY, static_cast<u32>(program.entry + bias)},
        {AT_UID, getuid()},
        {AT_EUID, geteuid()},
        {AT_GID, getgid()},
        {AT_EGID, getegid()},
        {AT_SECURE, 0},
        {AT_RANDOM, random_bytes},
        {AT_EXECFN, file_name},
        {AT_PLATFORM, platform},
        {AT_NULL, 0},
    };
    for (const auto& [key, value] : auxiliary)
        words.insert(words.end(), {key, value});

    thread.core.state.gpr[1] = (top - words.size() * thread.word_size()) & -u64{16};
    Fields stack(thread, thread.core.state.gpr[1]);
    for (const u64 word : words)
        stack.put_words(word);
}

void load_files(Process& process) {
    Kernel& kernel = *process.kernel;
    const Executable program(process.launch.program);
    kernel.executable = std::filesystem::weakly_canonical(process.launch.program);
    process.memory.window().space.wide = program.wide;
    Thread& thread = kernel.threads.add();
    if (program.for_ps3)
        return lv2::load(thread, program);
    // Linux starts a program with denormal vector floats flushed.
    thread.core.state.non_java = true;

    map_stack(process.memory);
    const u32 bias = map_file(process.memory, program, program_base);
    process.memory.set_break(static_cast<u32>(end_of(program) + bias));
    kernel.trampolines = map_trampolines(thread);
    if (program.interpreter.empty()) {
        start_at(thread, program, bias);
        return fill_stack(thread, program, bias, 0);
    }

    const std::filesystem::path wanted = program.interpreter;
    const std::filesystem::path found = find_library(process, wanted.filename()).value_or(wanted);
    if (!Executable::recognises(found))
        refuse("{}: its dynamic linker is missing. Install Debian's libc6-{}-cross, or link with -static.",
               program.name, program.wide ? "ppc64" : "powerpc");
    const Executable interpreter(found);
    if (interpreter.wide != program.wide)
        refuse("{}: its dynamic linker {} has the other width. Link it again.", program.name, interpreter.name);
    kernel.interpreter = std::filesystem::absolute(found);
    const u32 base = map_file(process.memory, interpreter, 0);
    start_at(thread, interpreter, base);
    fill_stack(thread, program, bias, base);
}

} // namespace

u32 map_file(AddressSpace& memory, const Executable& file, u32 wish) {
    const u32 first = page_of(file.segments[0].address);
    const u64 size = end_of(file) - first;
    if (!file.relocatable && !memory.is_free(first, size))
        refuse("{}: the addresses from {:#x} to {:#x} are not free for a program. Link it at {:#x}, or make its arrays "
               "smaller.",
               file.name, first, first + size, program_base);
    const u32 bias = memory.map({.address = file.relocatable ? wish : first, .size = size, .access = 0}) - first;
    const std::string path = std::filesystem::absolute(file.name);
    // Neighbours may share a page, so all are mapped before any is filled.
    for (const Executable::Segment& segment : file.segments)
        memory.map({.address = page_of(segment.address) + bias,
                    .size = segment.address % page_size + segment.size,
                    .fixed = true,
                    .offset = segment.offset & -u64{page_size},
                    .name = path});
    for (const Executable::Segment& segment : file.segments)
        memory.write(segment.address + bias, segment.bytes);
    for (const Executable::Segment& segment : file.segments)
        memory.protect(page_of(segment.address) + bias, segment.address % page_size + segment.size, segment.access);
    return bias;
}

void load(Process& process) {
    try {
        load_files(process);
    } catch (const Failure&) {
        refuse("{}: the program and its arguments do not fit in memory. Make its arrays smaller.",
               process.launch.program.native());
    }
}

} // namespace cellar::os
