// The structs through which a guest sees signals, laid out as Linux does for PowerPC.
#pragma once

#include "system/linux/signals.h"

namespace cellar::os {

/// Maps the code that handlers return to, and gives its address.
u32 map_trampolines(Thread& thread);
/// Saves the thread's state on its stack and calls the handler. Throws Error if there is no room.
void enter_handler(Thread& thread, const Delivery& delivery);
/// Serves rt_sigreturn, or sigreturn if the frame has no siginfo.
void leave_handler(Thread& thread, bool with_info);

u64 take_signal_set(const Thread& thread, u64 address);
void put_signal_set(const Thread& thread, u64 address, u64 set);
void put_signal_info(const Thread& thread, u64 address, const Signal& signal);
/// A stack_t for the thread's alternate stack.
void put_signal_stack(const Thread& thread, u64 address);
bool on_signal_stack(const Thread& thread);

} // namespace cellar::os
