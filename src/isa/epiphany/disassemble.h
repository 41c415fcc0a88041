#pragma once

#include "isa/epiphany/table.h"

#include <functional>
#include <string>

namespace cellar::epiphany {

/// Writes a branch's target.
using AddressPrinter = std::function<std::string(std::uint32_t address)>;

/// One instruction as GNU objdump writes it, but that a short `fabs` has its registers, which objdump leaves out.
std::string disassemble(const Instruction& instruction, std::uint32_t pc, const AddressPrinter& print_address);

} // namespace cellar::epiphany
