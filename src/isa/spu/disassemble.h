#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace cellar::spu {

/// Writes an address that an instruction refers to.
using AddressPrinter = std::function<std::string(std::uint32_t address)>;

/// One instruction as GNU objdump writes it. Without a printer, addresses appear as 0x1234.
/// The constant of `ila` is a number unless `ila_is_address`, which objdump assumes if a symbol lies at address 0.
std::string disassemble(std::uint32_t word, std::uint32_t pc, const AddressPrinter& print_address = {},
                        bool ila_is_address = false);

} // namespace cellar::spu
