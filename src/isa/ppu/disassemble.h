#pragma once

#include <cstdint>
#include <string>

namespace cellar::ppu {

/// An instruction as GNU as would take it, without extended mnemonics: "lwz r3,8(r1)".
std::string disassemble(std::uint32_t word, std::uint64_t pc);

} // namespace cellar::ppu
