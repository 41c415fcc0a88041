// Loading the SPU executables that lie in the guest's memory.
#include "system/libspe/calls.h"
#include "system/linux/embedded_image.h"

#include <fmt/core.h>

namespace cellar::libspe {
namespace {

struct Embedded {
    Program program;
    os::ImageLayout layout;
    u64 image = 0;
    /// The linker's values for the table of effective addresses.
    u64 shadow = 0;
};

/// From a spe_program_handle_t.
Embedded read_handle(Thread& thread, u64 handle) try {
    const u64 image = thread.load_word(handle + thread.word_size());
    const os::ImageLayout layout = read_image_layout(thread.memory, image);
    return {parse_image(thread.process, read_image_bytes(thread.memory, image, layout.size),
                        fmt::format("the SPU image at {:#x}", image), ENOEXEC),
            layout, image, thread.load_word(handle + 2 * u64{thread.word_size()})};
} catch (const Failure& failure) {
    if (failure.code == EFAULT)
        thread.process.warn(fmt::format("spe_program_load finds no SPU image through {:#x}. Pass the address of the "
                                        "handle that ppu-embedspu has made, or the result of spe_image_open",
                                        handle));
    throw;
}

} // namespace

i64 check_image(const Call& call) {
    Thread& thread = call.thread;
    parse_image(thread.process, read_image_bytes(thread.memory, call.pointer(0), call.pointer(1)),
                thread.memory.string(call.pointer(2)), EINVAL);
    return 0;
}

i64 load_program(const Call& call) {
    Thread& thread = call.thread;
    const std::shared_ptr<Context> context = call.context();
    const auto [program, layout, image, shadow] = read_handle(thread, call.required(1));
    if (!context->replace_program(program))
        throw Failure{EBUSY};

    if (shadow && layout.table_size) {
        context->write_local_store(layout.table, read_image_bytes(thread.memory, shadow, layout.table_size));
    } else if (const std::optional<u32> own = layout.table_size ? program.symbol("_EAR_") : std::nullopt) {
        // No linker has seen an image from a file. Its overlay manager needs this one address, the image's own.
        context->write_local_store(*own, std::bit_cast<std::array<u8, 8>>(os::big_endian(image)));
    }
    const std::lock_guard lock(context->mutex);
    context->entry = program.entry();
    context->has_run = false;
    return 0;
}

} // namespace cellar::libspe
