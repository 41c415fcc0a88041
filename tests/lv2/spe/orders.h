// What the servant does, by its first argument. `a` and `b` are the next two.
#pragma once

enum Order {
    exit_with_a,
    exit_group_with_a,
    /// Counts at address `a` for ever.
    count_for_ever,
    /// Exits with the numbers of words in the mailbox, signal 1 and signal 2, a digit each.
    report_counts,
    exit_with_signal,
    /// Waits for a word, adds `a`, and passes it by local store and signal to thread `b`, or exits with it if that is
    /// 0.
    pass_along,
    /// Sends `b` to port `a`, and exits with the answer.
    send_event,
    /// Receives from its queue 5, by `stop a`. Exits with the error, or the sum of the data.
    receive_event,
    set_flag_bit,
    /// Exits with the word at `a` in local store, once the mailbox has anything.
    report_store,
    /// Puts `b` bytes at `a`.
    put,
    /// For a raw SPU: passes words to the interrupt mailbox, doubled, until one is 0.
    interrupt,
    use_printf,
    return_from_main,
};

enum { free_store = 0x20000 };
