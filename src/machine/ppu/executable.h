#pragma once

#include "isa/vector.h"
#include "machine/source_lines.h"
#include "machine/symbols.h"

#include <filesystem>
#include <map>

namespace cellar::ppu {

/// A PowerPC executable or shared library whose headers have been checked. All its addresses lie below device_base.
class Executable {
public:
    struct Segment {
        u32 address = 0;
        /// Its size in memory; what `bytes` does not cover is zero.
        u32 size = 0;
        u64 offset = 0;
        std::span<const u8> bytes;
        /// mmap's PROT_ bits.
        u8 access = 0;
    };

    /// Whether this is a regular file that starts as an ELF file or a SELF for PowerPC does.
    static bool recognises(const std::filesystem::path& path);
    /// Both throw Error, with the reason, for a file that cannot be loaded.
    explicit Executable(const std::filesystem::path& path);
    Executable(std::string file_name, std::vector<u8> contents);
    Executable(const Executable&) = delete;
    Executable& operator=(const Executable&) = delete;

    const std::string name;
    const std::vector<u8> image;
    bool wide = false;
    /// Whether it is for the PS3's own system, and not for Linux.
    bool for_ps3 = false;
    /// Whether it may be loaded at any address.
    bool relocatable = false;
    /// In a 64-bit file, the address of a function descriptor.
    u64 entry = 0;
    std::string interpreter;
    /// In order, and without overlaps.
    std::vector<Segment> segments;
    /// The segments that only describe a part of the others, by their types. They have not been checked.
    struct Description {
        u32 address = 0;
        u32 stored = 0;
        u32 size = 0;
    };
    std::map<u32, Description> descriptions;
    u64 segment_table_offset = 0;
    unsigned segment_table_entries = 0;

    /// Where a byte of the file is loaded.
    std::optional<u32> address_of_offset(u64 offset) const;

    struct Place {
        std::string function;
        /// "main+0x1c (demo.c:12)", or as much of that as is known.
        std::string text;
    };
    /// Reads the tables when first called, so only one thread may.
    Place locate(u32 address);
    std::string disassemble() const;

private:
    void check_identity();
    void read_headers(const auto& file);
    void add_segment(const auto& entry);

    std::optional<Symbols> symbols_;
    std::optional<SourceLines> lines_;
};

} // namespace cellar::ppu
