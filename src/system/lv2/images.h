// An SPU image is a list of segments to copy or fill, which a program may also write for itself.
#pragma once

#include "machine/spu/element.h"
#include "system/lv2/kernel.h"

namespace cellar::lv2 {

struct Image : Object {
    static constexpr Kind kind = Kind::image;

    struct Segment {
        enum Type : u8 { copy = 1, fill = 2, information = 4 };
        u32 type = copy;
        u32 address = 0;
        u32 size = 0;
        /// Where the bytes lie, or the word to fill with.
        u32 source = 0;
    };

    u32 entry = 0;
    std::vector<Segment> segments;
    /// The ELF file, if it came from one, for its symbols.
    std::optional<Program> program;
    /// Whether sources are offsets in that file. Otherwise they are addresses, which are read at each start.
    bool is_protected = false;

    /// Throws Failure.
    void deploy(const os::AddressSpace& memory, spu::Element& spe) const;
};

/// From a sys_spu_image_t. Throws Failure.
Image read_image(const Call& call, u32 address);
Image open_image(const Call& call, const std::string& path);

} // namespace cellar::lv2
