// An SPU executable that lies in a PPE program's memory, which knows only where it starts.
#pragma once

#include "system/linux/process.h"

#include <cellar/program.h>

namespace cellar::os {

/// What the headers of an image say. Program checks them.
struct ImageLayout {
    u64 size = 0;
    /// The section .toe, the table of effective addresses.
    u32 table = 0;
    u32 table_size = 0;
};

/// These throw Failure.

ImageLayout read_image_layout(const AddressSpace& memory, u64 image);
std::vector<u8> read_image_bytes(const AddressSpace& memory, u64 address, u64 size);
/// The guest learns only `error`, so the user is told the reason.
Program parse_image(Process& process, std::span<const u8> bytes, std::string name, int error);

} // namespace cellar::os
