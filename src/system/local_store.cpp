#include "system/local_store.h"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>

namespace cellar::system {
namespace {

constexpr int bad_pointer_status = 128 + SIGSEGV;

void append_big_endian(std::string& bytes, unsigned size, std::uint64_t value) {
    while (size--)
        bytes += static_cast<char>(value >> 8 * size);
}

} // namespace

std::string_view LocalStore::bytes(std::uint64_t address, std::uint64_t size) const {
    if (size == 0)
        return "";
    if (address > local_store_size || size > local_store_size - address)
        throw Error(fmt::format("{} bytes at {:#x} do not lie in local store, which ends at {:#x}; check the pointer "
                                "and the length",
                                size, address, local_store_size),
                    bad_pointer_status);
    return {reinterpret_cast<const char*>(spe_.local_store().data()) + address, size};
}

std::uint64_t LocalStore::integer(std::uint64_t address, unsigned size) const {
    std::uint64_t value = 0;
    for (const unsigned char byte : bytes(address, size))
        value = value << 8 | byte;
    return value;
}

std::string LocalStore::text(std::uint32_t address, std::size_t limit) const {
    const std::size_t room = local_store_size - std::min(address, local_store_size);
    const std::string_view text = bytes(address, std::min(limit, room));
    const std::size_t end = text.find('\0');
    if (end == text.npos && limit > room)
        throw Error(fmt::format("the string at {:#x} does not end within local store; check the pointer and the final "
                                "zero byte",
                                address),
                    bad_pointer_status);
    return std::string(text.substr(0, end));
}

void LocalStore::write(std::uint64_t address, std::string_view data) {
    if (!bytes(address, data.size()).empty())
        spe_.write_local_store(static_cast<std::uint32_t>(address),
                               {reinterpret_cast<const std::uint8_t*>(data.data()), data.size()});
}

void LocalStore::write_integer(std::uint64_t address, unsigned size, std::uint64_t value) {
    std::string data;
    append_big_endian(data, size, value);
    write(address, data);
}

void LocalStore::write_words(std::uint64_t address, std::initializer_list<std::uint32_t> words) {
    std::string data;
    for (const std::uint32_t word : words)
        append_big_endian(data, 4, word);
    write(address, data);
}

void LocalStore::write_string(std::uint32_t address, const std::string& text) {
    write(address, {text.c_str(), text.size() + 1});
}

} // namespace cellar::system
