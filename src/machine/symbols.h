#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cellar {

/// The symbol table of an executable. It refers to the image, which must outlive it.
class Symbols {
public:
    enum class Names : bool { plain, demangled };
    struct Symbol {
        std::string_view name;
        std::uint32_t address;
        std::uint32_t size;
        unsigned section;
        bool function;
        bool global;

        /// "main" or "main+0x1c", safe to print.
        std::string describe(std::uint32_t at, Names names = Names::plain) const;
    };

    explicit Symbols(std::span<const std::uint8_t> image);

    /// A global symbol hides local ones of the same name.
    std::optional<std::uint32_t> address_of(std::string_view name) const;
    /// The last symbol at or before an address, of any section or of one. Null if there is none.
    const Symbol* before(std::uint32_t address, std::optional<unsigned> section = {}) const;
    /// The symbol that an address belongs to. Overlays share addresses, so there may be several.
    std::vector<const Symbol*> owners(std::uint32_t address) const;

private:
    struct Extent {
        unsigned section;
        std::uint32_t address;
        std::uint32_t size;
    };

    void read(const auto& file);

    /// By address; of those that share one, the best name comes last.
    std::vector<Symbol> symbols_;
    std::vector<Extent> sections_;
};

} // namespace cellar
