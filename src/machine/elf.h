// LLVM's reader for SPU executables, and safe ways to use what it finds in a file that may be damaged.
#pragma once

#include <llvm/Object/ELF.h>
#include <llvm/Support/Unicode.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace cellar::elf {

using File = llvm::object::ELF32BEFile;
using Section = File::Elf_Shdr;

/// `image` must hold at least a header.
inline File open(std::span<const std::uint8_t> image) {
    return llvm::cantFail(File::create({reinterpret_cast<const char*>(image.data()), image.size()}));
}

/// A damaged table or name reads as an empty one: a program runs without them.
template <class T>
T or_empty(llvm::Expected<T> value) {
    return llvm::expectedToOptional(std::move(value)).value_or(T{});
}

/// Text from outside, escaped if a terminal might take part of it for a command.
inline std::string printable(std::string_view text) {
    if (llvm::sys::unicode::columnWidthUTF8(text) >= 0)
        return std::string(text);
    std::string escaped;
    llvm::raw_string_ostream(escaped).write_escaped(text, /*UseHexEscapes=*/true);
    return escaped;
}

} // namespace cellar::elf
