#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace cellar::engine {

/// Zeroed, page-aligned memory that costs nothing until it is touched.
class Pages {
public:
    /// Throws std::bad_alloc.
    explicit Pages(std::size_t size);
    Pages(const Pages&) = delete;
    Pages& operator=(const Pages&) = delete;
    ~Pages();

    std::uint8_t* data() const { return bytes_.data(); }
    std::span<std::uint8_t> bytes() const { return bytes_; }
    void zero();
    /// Gives up writing for running. Returns false where the system forbids that.
    bool make_executable();

private:
    std::span<std::uint8_t> bytes_;
};

/// An array of plain values in such memory.
template <class T>
class SparseArray : public Pages {
public:
    explicit SparseArray(std::size_t count) : Pages(count * sizeof(std::array<T, 1>)) {}
    T& operator[](std::size_t n) const { return reinterpret_cast<T*>(data())[n]; }
};

} // namespace cellar::engine
