// Handlers read these frames, and so do old unwinders, at fixed distances from the stack pointer.
#include "system/linux/signal_frames.h"

#include "system/linux/kernel.h"
#include "system/linux/report.h"
#include "system/linux/vdso.h"

#include <fmt/core.h>

namespace cellar::os {
namespace {

/// Offsets from the handler's stack pointer.
struct Layout {
    u32 size;
    u32 trampoline;
    /// Each is 0 if the frame has none.
    u32 info, ucontext, sigcontext;
    u32 mask;
    /// Where the address of the registers is kept.
    u32 registers_pointer;
    u32 registers, floats, vectors;
};
constexpr Layout wide_frame{.size = 2016,
                            .trampoline = first_trampoline,
                            .info = 1880,
                            .ucontext = 128,
                            .sigcontext = 296,
                            .mask = 168,
                            .registers_pointer = 352,
                            .registers = 360,
                            .floats = 744,
                            .vectors = 1024};
constexpr Layout narrow_frame{.size = 1392,
                              .trampoline = first_trampoline,
                              .info = 80,
                              .ucontext = 208,
                              .sigcontext = 0,
                              .mask = 260,
                              .registers_pointer = 256,
                              .registers = 400,
                              .floats = 592,
                              .vectors = 864};
constexpr Layout old_frame{.size = 1088,
                           .trampoline = first_trampoline + 16,
                           .info = 0,
                           .ucontext = 0,
                           .sigcontext = 64,
                           .mask = 88,
                           .registers_pointer = 92,
                           .registers = 96,
                           .floats = 288,
                           .vectors = 560};
/// In the old frame, the upper half of the mask is kept in a spare word.
constexpr u32 old_upper_mask = 76;
constexpr u32 wide_vectors_pointer = 1008;
/// What a 64-bit trampoline pops.
constexpr u32 wide_gap = 128;
/// A function may keep data this far below its stack pointer.
constexpr u32 red_zone = 512;
constexpr u32 info_size = 128;
/// User mode with floats and vectors on; a 64-bit program has the top bit too.
constexpr u64 machine_state = 0x0200f032;

const Layout& layout_for(const Thread& thread, bool with_info) {
    return thread.wide() ? wide_frame : with_info ? narrow_frame : old_frame;
}

u64 stack_pointer(const Thread& thread) {
    return thread.wide() ? thread.core.state.gpr[1] : static_cast<u32>(thread.core.state.gpr[1]);
}

/// After the vector registers comes a quadword that ends with the VSCR. VRSAVE starts that one, or the next.
u32 vrsave_offset(const Thread& thread) { return thread.wide() ? 33 * 16 : 32 * 16; }
constexpr u32 vscr_offset = 33 * 16 - 4;

void save_registers(const Thread& thread, u64 frame, const Layout& layout, const Signal& signal) {
    const ppu::State& state = thread.core.state;
    Fields fields(thread, frame);
    fields.at(layout.registers_pointer).put_words(frame + layout.registers).at(layout.registers);
    for (const u64 value : state.gpr)
        fields.put_words(value);
    fields.put_words(thread.core.pc, machine_state | u64{thread.wide()} << 63, 0, state.ctr, state.lr, state.xer(),
                     state.cr(), 0, 0, signal.address);
    fields.at(layout.floats);
    for (const u64 value : state.fpr)
        fields.put<u64>(value);
    fields.put<u64>(state.fpscr());
    if (thread.wide())
        fields.at(wide_vectors_pointer).put_words(frame + layout.vectors);
    Fields vectors(thread, frame + layout.vectors);
    for (const Quad value : state.vr)
        vectors.put<u32>(value[3], value[2], value[1], value[0]);
    vectors.at(vscr_offset).put<u32>(state.vscr()).at(vrsave_offset(thread)).put<u32>(state.vrsave);
}

void restore_registers(Thread& thread, u64 frame, const Layout& layout) {
    ppu::State& state = thread.core.state;
    // A handler may have pointed a 32-bit frame at other registers.
    if (!thread.wide())
        frame = thread.load_word(frame + layout.registers_pointer) - layout.registers;
    Fields fields(thread, frame + layout.registers);
    for (u64& value : state.gpr)
        value = fields.take_word();
    thread.core.pc = fields.take_word() & -u64{4};
    fields.at(35 * thread.word_size());
    state.ctr = fields.take_word();
    state.lr = fields.take_word();
    state.set_xer(fields.take_word());
    state.set_cr(fields.take_word());
    Fields floats(thread, frame + layout.floats);
    for (u64& value : state.fpr)
        value = floats.take<u64>();
    state.set_fpscr(floats.take<u64>());
    Fields vectors(thread, frame + layout.vectors);
    for (Quad& value : state.vr)
        for (int lane = 3; lane >= 0; --lane)
            value[lane] = vectors.take<u32>();
    state.set_vscr(vectors.at(vscr_offset).take<u32>());
    state.vrsave = vectors.at(vrsave_offset(thread)).take<u32>();
}

void write_frame(const Thread& thread, u64 frame, const Layout& layout, const Delivery& delivery, u64 mask) {
    Fields fields(thread, frame);
    fields.put_zeroes(layout.size).at(0).put_words(stack_pointer(thread));
    save_registers(thread, frame, layout, delivery.signal);
    if (layout.sigcontext)
        fields.at(layout.sigcontext + 4 * thread.word_size())
            .put<u32>(delivery.signal.number)
            .put_words(delivery.action.handler, mask);
    if (!layout.ucontext) {
        fields.at(old_upper_mask).put<u32>(mask >> 32);
        return;
    }
    put_signal_info(thread, frame + layout.info, delivery.signal);
    put_signal_stack(thread, frame + layout.ucontext + 2 * thread.word_size());
    put_signal_set(thread, frame + layout.mask, mask);
}

void call_handler(Thread& thread, u64 frame, const Layout& layout, const Delivery& delivery) {
    u64 code = delivery.action.handler;
    ppu::State& state = thread.core.state;
    if (thread.wide()) {
        Fields descriptor(thread, code);
        code = descriptor.take_word();
        state.gpr[2] = descriptor.take_word();
    }
    thread.core.pc = code & -u64{4};
    state.gpr[1] = frame;
    state.gpr[3] = delivery.signal.number;
    state.gpr[4] = frame + (delivery.action.flags & SA_SIGINFO ? layout.info : layout.sigcontext);
    state.gpr[5] = frame + layout.ucontext;
    state.lr = kernel_of(thread).trampolines + layout.trampoline;
    state.set_fpscr(0);
}

} // namespace

u32 map_trampolines(Thread& thread) {
    constexpr u32 addi_r1 = 0x38210000, li_r0 = 0x38000000, sc = 0x44000002, sigreturn = 119, rt_sigreturn = 172;
    /// Old unwinders look for -168 this far after a 64-bit trampoline that is not on the stack.
    const std::vector<u32> wide_code{addi_r1 | wide_gap, li_r0 | rt_sigreturn, sc, 0, 0, 0, 0, 0, ~0U, -168U};
    const auto trampoline = [](const Layout& layout, std::vector<u32> code) {
        return Trampoline{layout.trampoline, std::move(code), layout.registers, layout.floats, layout.vectors};
    };
    if (thread.wide())
        return map_vdso(thread, {trampoline(wide_frame, wide_code)});
    return map_vdso(
        thread, {trampoline(narrow_frame, {li_r0 | rt_sigreturn, sc}), trampoline(old_frame, {li_r0 | sigreturn, sc})});
}

void enter_handler(Thread& thread, const Delivery& delivery) {
    ThreadSignals& own = *thread.signals;
    const auto& [signal, action] = delivery;
    const Layout& layout = layout_for(thread, action.flags & SA_SIGINFO);
    const bool switches = (action.flags & SA_ONSTACK) && own.stack_size && !on_signal_stack(thread);
    const u64 top = switches ? own.stack + own.stack_size : stack_pointer(thread) - red_zone;
    const u64 frame = (top - layout.size) & -u64{16};
    try {
        write_frame(thread, frame, layout, delivery, std::exchange(own.saved_mask, {}).value_or(own.blocked));
        call_handler(thread, frame, layout, delivery);
    } catch (const Failure&) {
        throw Error(report(thread, fmt::format("cannot call the handler at {:#x} for signal {} with a stack at {:#x}. "
                                               "If the stack has overflowed, give the handler one with sigaltstack",
                                               action.handler, signal.number, top)),
                    128 + SIGSEGV);
    }
    kernel_of(thread).signals.block(thread, own.blocked | action.mask |
                                                (action.flags & SA_NODEFER ? 0 : bit_of(signal.number)));
}

void leave_handler(Thread& thread, bool with_info) {
    const Layout& layout = layout_for(thread, with_info);
    const u64 frame = stack_pointer(thread) - (thread.wide() ? wide_gap : 0);
    thread.keep_registers();
    try {
        Fields fields(thread, frame);
        const u64 mask =
            with_info ? take_signal_set(thread, frame + layout.mask)
                      : fields.at(layout.mask).take<u32>() | u64{thread.memory.load<u32>(frame + old_upper_mask)} << 32;
        restore_registers(thread, frame, layout);
        kernel_of(thread).signals.block(thread, mask);
    } catch (const Failure&) {
        thread.raise(
            {SIGSEGV, SI_KERNEL, frame,
             fmt::format("there is no signal's frame at {:#x} to return from. Look for a write past an array in "
                         "the handler",
                         frame)});
    }
}

// A set is an array of longs, low signals first.

u64 take_signal_set(const Thread& thread, u64 address) {
    return std::rotl(thread.memory.load<u64>(address), thread.wide() ? 0 : 32);
}
void put_signal_set(const Thread& thread, u64 address, u64 set) {
    thread.memory.store(address, std::rotl(set, thread.wide() ? 0 : 32));
}

void put_signal_info(const Thread& thread, u64 address, const Signal& signal) {
    Fields fields(thread, address);
    fields.put_zeroes(info_size).at(0).put<i32>(signal.number, 0, signal.code).at(thread.wide() ? 16 : 12);
    if (!signal.explanation.empty())
        fields.put_words(signal.address);
    else if (signal.number == SIGCHLD && signal.code > 0)
        fields.put<i32>(signal.sender, signal.user, signal.value);
    else
        fields.put<i32>(signal.sender, signal.user).put_words(signal.value);
}

bool on_signal_stack(const Thread& thread) {
    return stack_pointer(thread) - thread.signals->stack < thread.signals->stack_size;
}

void put_signal_stack(const Thread& thread, u64 address) {
    const ThreadSignals& own = *thread.signals;
    const int state = on_signal_stack(thread) ? SS_ONSTACK : 0;
    Fields(thread, address)
        .put_words(own.stack)
        .put<i32>(own.stack_size ? state : SS_DISABLE)
        .put_words(own.stack_size);
}

} // namespace cellar::os
