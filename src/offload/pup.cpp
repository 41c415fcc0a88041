#include <cellar/offload/pup.h>

#include <bit>

namespace cellar::offload {
namespace {

void reverse_each(std::byte* items, std::size_t count, unsigned width) {
    for (std::size_t n = 0; n < count; ++n)
        std::reverse(items + n * width, items + (n + 1) * width);
}

constexpr bool big_endian = std::endian::native == std::endian::big;

} // namespace

Pup::Pup(Bytes&& storage) : mode_(Mode::pack), storage_(std::move(storage)) {
    storage_.resize(storage_.capacity());
    bytes_ = storage_.data();
    room_ = storage_.size();
}

Pup::Pup(std::span<const std::byte> bytes)
    : mode_(Mode::unpack), bytes_(const_cast<std::byte*>(bytes.data())), room_(bytes.size()) {}

Bytes Pup::take() {
    storage_.resize(at_);
    return std::move(storage_);
}

void Pup::finish() const {
    if (at_ != room_)
        refuse("bytes are left over; a pup must unpack exactly what it packed");
}

void Pup::refuse(const char* reason) { throw Error(std::string("cannot pack or unpack: ") + reason); }

void Pup::make_room(std::size_t size) {
    if (mode_ != Mode::pack)
        refuse("the data ends too soon; a pup must unpack exactly what it packed");
    Bytes larger(std::max<std::size_t>(at_ + size + 128, 2 * room_));
    std::copy_n(bytes_, at_, larger.data());
    storage_ = std::move(larger);
    bytes_ = storage_.data();
    room_ = storage_.size();
}

void Pup::varint(std::uint64_t& value) {
    std::uint8_t byte = 0;
    if (!unpacking()) {
        std::uint64_t rest = value;
        do {
            byte = (rest & 0x7f) | (rest > 0x7f ? 0x80 : 0);
            raw(&byte, 1);
        } while (rest >>= 7);
        return;
    }
    value = 0;
    for (unsigned shift = 0; shift == 0 || byte > 0x7f; shift += 7) {
        raw(&byte, 1);
        if (shift == 63 && byte > 1)
            refuse("an integer has over 64 bits");
        value |= std::uint64_t{byte & 0x7fU} << shift;
    }
}

std::size_t Pup::length(std::size_t count) {
    item(count);
    if (unpacking() && count > room_ - at_)
        refuse("a container is longer than the data");
    return count;
}

void Pup::numbers(void* data, std::size_t count, unsigned width) {
    raw(data, count * width);
    if (big_endian && !measuring())
        reverse_each(unpacking() ? static_cast<std::byte*>(data) : bytes_ + at_ - count * width, count, width);
}

void Pup::integers(void* data, std::size_t count, unsigned width, bool is_signed) {
    auto sent = static_cast<std::uint8_t>(width);
    if (width > 1)
        raw(&sent, 1);
    if (sent == width)
        return numbers(data, count, width);
    if (sent > 8 || !std::has_single_bit(sent))
        refuse("integers have an impossible width");

    for (std::size_t n = 0; n < count; ++n) {
        std::byte wide[8];
        raw(wide, sent);
        const auto extension = [&](unsigned size) {
            return std::byte(is_signed && wide[size - 1] >= std::byte{0x80} ? 0xff : 0);
        };
        std::fill(wide + sent, std::end(wide), extension(sent));
        if (std::count(wide + width, std::end(wide), extension(width)) != 8 - static_cast<int>(width))
            refuse("an integer is too large for its type on this machine; use a type of fixed width");
        std::copy_n(wide, width, static_cast<std::byte*>(data) + n * width);
    }
    if (big_endian)
        reverse_each(static_cast<std::byte*>(data), count, width);
}

} // namespace cellar::offload
