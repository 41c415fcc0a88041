// A console's executable is 64-bit code whose pointers have 32 bits. So a function's descriptor is two words, and so is
// each entry of the tables through which it calls the firmware's modules.
#include "system/lv2/loader.h"

#include "machine/fault.h"
#include "system/linux/kernel.h"
#include "system/linux/loader.h"

#include <elf.h>

namespace cellar::lv2 {
namespace {

using machine::refuse;
using os::Fields;
using ppu::Executable;

/// Types of segments.
constexpr u32 process_parameters = 0x60000001, module_parameters = 0x60000002;
constexpr u32 process_magic = 0x13bcc5f6;
constexpr u32 import_row_size = 44, most_imports = 1 << 16;
constexpr u32 default_stack_size = 1 << 20;
/// What the firmware leaves in the condition register.
constexpr u32 first_conditions = 0x22000080;
constexpr u32 sc = 0x44000002, blr = 0x4e800020;

Executable::Description described(const Executable& program, u32 type) {
    const auto found = program.descriptions.find(type);
    return found == program.descriptions.end() ? Executable::Description{} : found->second;
}

/// The console maps pages of 64 KiB, so a program may reach a little past the end of its data.
void map_program(os::AddressSpace& memory, const Executable& program) {
    os::map_file(memory, program, 0);
    for (const Executable::Segment& segment : program.segments) {
        const u64 end = os::whole_pages(segment.address + segment.size);
        for (u64 page = end; page % Memory::small_page && !(memory.window().entry(page) & machine::page::readable);
             page += ppu::page_size)
            memory.map({.address = page, .size = ppu::page_size, .access = segment.access, .fixed = true});
    }
}

/// Points each slot of the import tables at a stub of its own.
void bind_imports(os::Thread& thread, Loaded& loaded, u32 parameters) {
    std::vector<u32> slots;
    const u32 end = parameters ? thread.memory.load<u32>(parameters + 28) : 0;
    for (u64 row = parameters ? thread.memory.load<u32>(parameters + 24) : 0; row < end; row += import_row_size) {
        Fields fields(thread, row);
        const u16 count = fields.at(6).take<u16>();
        const std::string module = thread.memory.string(fields.at(16).take<u32>(), 256);
        const u32 ids = fields.take<u32>(), first_slot = fields.take<u32>();
        require(slots.size() + count <= most_imports);
        for (u32 n = 0; n < count; ++n) {
            loaded.imports.push_back({module, thread.memory.load<u32>(ids + 4 * n)});
            slots.push_back(first_slot + 4 * n);
        }
    }

    const u32 count = Loaded::first_import + slots.size(), size = 16 * count;
    loaded.stubs = thread.memory.map({.address = 12 * Memory::area_size, .size = size, .name = "[firmware]"});
    Fields code(thread, loaded.stubs), descriptors(thread, loaded.address_of(count));
    for (u32 n = 0; n < count; ++n)
        code.put<u32>(sc, blr);
    for (u32 stub = Loaded::first_import; const u32 slot : slots) {
        thread.memory.store<u32>(slot, descriptors.address());
        descriptors.put<u32>(loaded.address_of(stub++), 0);
    }
    thread.memory.protect(loaded.stubs, size, machine::page::readable | machine::page::executable);
}

/// Returns the size of the first thread's stack.
u32 read_parameters(PpuThread& first, Loaded& loaded, u32 address) {
    Fields fields(*first.thread, address);
    if (!address || fields.at(4).take<u32>() != process_magic)
        return default_stack_size;
    loaded.sdk_version = fields.at(12).take<u32>();
    if (const i32 priority = fields.take<i32>(); priority >= 0 && priority < 3072)
        first.priority = priority;
    // Multiples of 16 up to 0x70 are codes.
    constexpr std::array<u32, 8> kibibytes{1024, 32, 64, 96, 128, 256, 512, 1024};
    const u32 size = fields.take<u32>();
    return size <= 0x70 ? kibibytes[size / 16] << 10 : std::clamp(size, Memory::small_page, default_stack_size);
}

/// The list has pointers of 64 bits, which the program's start-up code narrows.
u32 put_strings(Kernel& kernel, const os::Thread& thread, const std::vector<std::string>& strings) {
    const u32 list = kernel.memory.allocate_block(8 * (strings.size() + 1));
    Fields pointers(thread, list);
    for (const std::string& text : strings) {
        const u32 address = kernel.memory.allocate_block(text.size() + 1);
        Fields(thread, address).put_bytes(text.c_str(), text.size() + 1);
        pointers.put<u64>(address);
    }
    pointers.put<u64>(0);
    return list;
}

void start(Kernel& kernel, os::Thread& thread, const Executable& program) {
    Loaded& loaded = kernel.loaded.emplace();
    bind_imports(thread, loaded, described(program, module_parameters).address);
    const Executable::Description variables = described(program, PT_TLS);
    require(variables.stored <= variables.size);
    loaded.local_storage = variables.address;
    loaded.local_storage_stored = variables.stored;
    loaded.local_storage_size = variables.size;

    PpuThread& first = kernel.record_of(thread);
    first.entry = program.entry;
    furnish_thread(kernel, first, read_parameters(first, loaded, described(program, process_parameters).address));
    std::vector<std::string> arguments = kernel.process.launch.arguments;
    arguments.resize(std::max<std::size_t>(arguments.size(), 1));
    arguments[0] = kernel.process.kernel->folders.emplace(kernel.process).program();
    enter_thread(kernel, first, arguments.size());
    const std::array<u64, 9> registers{put_strings(kernel, thread, arguments),
                                       put_strings(kernel, thread, {}),
                                       0,
                                       static_cast<u64>(thread.id),
                                       variables.address,
                                       variables.stored,
                                       variables.size,
                                       program.entry,
                                       Memory::large_page};
    thread.core.state.set_cr(first_conditions);
    std::ranges::copy(registers, &thread.core.state.gpr[4]);
}

} // namespace

void load_executable(Kernel& kernel, os::Thread& thread, const Executable& program) {
    if (!program.wide || program.relocatable)
        refuse("{}: a PS3's executable has 64-bit code at a fixed address, and this has not. Link it again.",
               program.name);
    map_program(thread.memory, program);
    try {
        start(kernel, thread, program);
    } catch (const Failure&) {
        refuse("{}: its entry point, parameters or import tables are damaged. Copy or link it again.", program.name);
    }
}

} // namespace cellar::lv2
