// What the PPU and the SPUs agree on.
#pragma once

// A thread's arguments are the address of its pixels, their number in whole blocks, and how much to add to each.
enum { block_size = 4096 };
