// Checked, big-endian access to local store. Every pointer that a guest passes goes through here.
#pragma once

#include "system/guest_memory.h"

#include <cellar/spe.h>

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace cellar::system {

/// Each function throws Error where the bytes do not all lie in local store.
class LocalStore final : public GuestMemory {
public:
    explicit LocalStore(Spe& spe) : spe_(spe) {}

    std::string_view bytes(std::uint64_t address, std::uint64_t size) const;
    std::uint64_t integer(std::uint64_t address, unsigned size) const override;
    std::string text(std::uint32_t address, std::size_t limit) const override;

    void write(std::uint64_t address, std::string_view bytes);
    void write_integer(std::uint64_t address, unsigned size, std::uint64_t value) override;
    void write_words(std::uint64_t address, std::initializer_list<std::uint32_t> words);
    /// Adds the zero byte.
    void write_string(std::uint32_t address, const std::string& text);

private:
    Spe& spe_;
};

} // namespace cellar::system
