// LLVM's reader for executables, and safe ways to use what it finds in a file that may be damaged.
#pragma once

#include <cellar/error.h>

#include <fmt/format.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/Unicode.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace cellar::elf {

using File = llvm::object::ELF32BEFile;

/// `image` must hold at least a header.
template <class Kind = File>
Kind open(std::span<const std::uint8_t> image) {
    return llvm::cantFail(Kind::create({reinterpret_cast<const char*>(image.data()), image.size()}));
}

inline bool is_wide(std::span<const std::uint8_t> image) { return image[llvm::ELF::EI_CLASS] == llvm::ELF::ELFCLASS64; }

/// Calls `use` with the reader for the image's width and byte order.
auto visit(std::span<const std::uint8_t> image, auto use) {
    if (is_wide(image))
        return use(open<llvm::object::ELF64BEFile>(image));
    return image[llvm::ELF::EI_DATA] == llvm::ELF::ELFDATA2LSB ? use(open<llvm::object::ELF32LEFile>(image))
                                                               : use(open(image));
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

/// LLVM would print a warning of its own about a damaged name.
llvm::StringRef name_of(const auto& file, const auto& section) {
    return or_empty(file.getSectionName(section, [](const llvm::Twine&) { return llvm::Error::success(); }));
}

template <class... Values>
[[noreturn]] void refuse(std::string_view name, fmt::format_string<Values...> reason, Values&&... values) {
    throw Error(fmt::format("{}: {}", printable(name), fmt::format(reason, std::forward<Values>(values)...)));
}

inline void require_bytes(std::string_view name, std::span<const std::uint8_t> image, std::string_view part,
                          std::uint64_t offset, std::uint64_t size) {
    if (const std::uint64_t end = llvm::SaturatingAdd(offset, size); end > image.size())
        refuse(name, "the file is truncated: it has {} bytes, but {} ends at byte {}. Copy or link it again.",
               image.size(), part, end);
}

} // namespace cellar::elf
