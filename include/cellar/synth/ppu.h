// The instructions of the PowerPC and VMX. Streams run in 32-bit mode.
#pragma once

#include <cellar/synth/values.h>

#pragma GCC visibility push(default)
namespace cellar::synth::ppu {

const Target& target();

/// Results and first parameters are in r3, f1 and v2. r1 is the stack pointer, and `rank` and `ranks` read r2 and r11.
extern const Bank r, f, v;

// Each mnemonic and the common extended ones, with an underscore for a dot or after a C++ keyword. Operands have the
// assembler's order and units.
#include <cellar/synth/ppu_mnemonics.inc>

/// Record the condition, record overflow, link, and take the target as an address.
inline constexpr Flag Rc{"Rc"}, OE{"OE"}, LK{"LK"}, AA{"AA"};

} // namespace cellar::synth::ppu
#pragma GCC visibility pop
