#include "system/linux/embedded_image.h"
#include "system/linux/fields.h"
#include "system/lv2/calls.h"
#include "system/lv2/files.h"
#include "system/lv2/images.h"
#include "system/lv2/spus.h"

#include <fmt/core.h>

namespace cellar::lv2 {
namespace {

using Segment = Image::Segment;

/// The types of a sys_spu_image_t. The kernel's has an id in place of its entry point.
enum Owner : u8 { user, kernel };
enum Import : u8 { protect, direct };
constexpr u32 segment_size = 24, most_segments = 32;

/// `base` is added to the offsets in the file.
Image image_of(const Program& program, u32 base) {
    Image image;
    image.entry = program.entry();
    image.program = program;
    image.is_protected = base == 0;
    for (const Program::Segment& segment : program.segments()) {
        const u32 stored = segment.bytes.size();
        if (stored && !segment.overlay)
            image.segments.push_back({Segment::copy, segment.address, stored,
                                      base + static_cast<u32>(segment.bytes.data() - program.image().data())});
        if (segment.size > stored && !segment.overlay)
            image.segments.push_back({Segment::fill, segment.address + stored, segment.size - stored});
    }
    return image;
}

Program program_at(const Call& call, u32 address) {
    const os::AddressSpace& memory = call.thread.memory;
    return parse_image(call.kernel.process, read_image_bytes(memory, address, read_image_layout(memory, address).size),
                       fmt::format("the SPU image at {:#x}", address), ENOEXEC);
}

void put_segments(const Call& call, const Image& image, u32 address) {
    os::Fields fields(call.thread, address);
    for (const Segment& segment : image.segments)
        fields.put<u32>(segment.type, segment.address, segment.size, 0, segment.source, 0);
}

void give_to_kernel(const Call& call, Image image, u32 address) {
    call.thread.memory.for_writing(address, 16);
    const u32 id = call.kernel.objects.add(std::make_shared<Image>(std::move(image)));
    os::Fields(call.thread, address).put<u32>(Owner::kernel, id, 0, 0);
}

void import_image(Call& call, u32 address, u32 source, u32 type) {
    require(type <= direct);
    const Program program = program_at(call, source);
    if (type == protect)
        return give_to_kernel(call, image_of(program, 0), address);
    call.thread.memory.for_writing(address, 16);
    const Image image = image_of(program, source);
    const u32 list = call.kernel.memory.allocate_block(image.segments.size() * segment_size);
    require(list, ENOMEM);
    put_segments(call, image, list);
    call.kernel.spus->imported.insert_or_assign(list, program);
    os::Fields(call.thread, address).put<u32>(Owner::user, image.entry, list, image.segments.size());
}

void close_image(Call& call, u32 address) {
    os::Fields fields(call.thread, address);
    const u32 owner = fields.take<u32>(), id = fields.take<u32>(), list = fields.take<u32>();
    if (owner == Owner::kernel)
        return call.kernel.objects.remove(*call.find<Image>(id));
    require(owner == Owner::user && call.kernel.spus->imported.erase(list));
    call.kernel.memory.free_block(list);
}

void get_segments(const Call& call, const Image& image, u32 address, u32 room) {
    require(image.segments.size() <= room, ENOMEM);
    put_segments(call, image, address);
}

} // namespace

void Image::deploy(const os::AddressSpace& memory, spu::Element& spe) const {
    std::array<u8, 4096> piece;
    for (const Segment& segment : segments) {
        if (segment.type == Segment::copy && is_protected) {
            spe.fill_local_store(segment.address, program.value().image().subspan(segment.source, segment.size));
            continue;
        }
        for (u32 at = 0; segment.type == Segment::fill && at < std::min<u32>(segment.size, piece.size()); at += 4)
            store_big32(&piece[at], segment.source);
        for (u32 done = 0; done < segment.size; done += piece.size()) {
            const auto part = std::span(piece).first(std::min<u32>(segment.size - done, piece.size()));
            if (segment.type == Segment::copy)
                memory.read(u64{segment.source} + done, part);
            spe.fill_local_store(segment.address + done, part);
        }
    }
}

Image read_image(const Call& call, u32 address) {
    os::Fields fields(call.thread, address);
    const u32 owner = fields.take<u32>(), entry = fields.take<u32>(), list = fields.take<u32>(),
              count = fields.take<u32>();
    if (owner == Owner::kernel)
        return *call.find<Image>(entry);
    require(owner == Owner::user && entry < local_store_size && count > 0 && count <= most_segments);
    Image image;
    image.entry = entry;
    for (u32 n = 0; n < count; ++n) {
        os::Fields row(call.thread, list + u64{n} * segment_size);
        const Segment segment{row.take<u32>(), row.take<u32>(), row.take<u32>(), row.at(16).take<u32>()};
        if (segment.type == Segment::information)
            continue;
        require((segment.type == Segment::copy || segment.type == Segment::fill) &&
                segment.address < local_store_size && segment.size <= local_store_size - segment.address);
        image.segments.push_back(segment);
    }
    require(std::ranges::count(image.segments, Segment::copy, &Segment::type));
    if (const auto found = call.kernel.spus->imported.find(list); found != call.kernel.spus->imported.end())
        image.program = found->second;
    return image;
}

Image open_image(const Call& call, const std::string& path) {
    const std::string file = host_path(call, path);
    std::error_code ignored;
    require(std::filesystem::is_regular_file(file, ignored), ENOENT);
    try {
        return image_of(Program::read(file), 0);
    } catch (const Error& refusal) {
        call.kernel.process.warn(refusal.what());
        throw Failure{ENOEXEC};
    }
}

void add_image_calls(Calls& calls) {
    calls.add("sys_spu_image_import", import_image);
    calls.add(157, [](Call& call, u32 address, u32 source) { import_image(call, address, source, protect); });
    calls.add(156,
              [](Call& call, u32 address, const Text& path) { give_to_kernel(call, open_image(call, path), address); });
    calls.add(158, "sys_spu_image_close", close_image);
    calls.add(155, [](Call& call, u32 address, Out<u32> entry, Out<u32> count) {
        const Image image = read_image(call, address);
        entry.put(image.entry), count.put(image.segments.size());
    });
    calls.add(159, [](Call& call, u32 address, u32 list, u32 room) {
        get_segments(call, read_image(call, address), list, room);
    });
    calls.add("sys_spu_elf_get_information", [](Call& call, u32 source, Out<u32> entry, Out<u32> count) {
        const Image image = image_of(program_at(call, source), source);
        entry.put(image.entry), count.put(image.segments.size());
    });
    calls.add("sys_spu_elf_get_segments", [](Call& call, u32 source, u32 list, u32 room) {
        get_segments(call, image_of(program_at(call, source), source), list, room);
    });
}

} // namespace cellar::lv2
