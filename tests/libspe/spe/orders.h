// What the PPE's checks can ask of the SPU program, as `argp`. Its operand is `envp`.
#pragma once

enum order {
    exit_with,
    /// Adds one to each inbound word and sends it out, or for the second to the interrupt mailbox, until it gets 0.
    echo,
    echo_interrupt,
    /// Waits for a word, then sends the contents of both signal registers.
    report_signals,
    /// Stops with the codes 1 and 0x2110, and sends the word that follows the second, or what a callback has put there.
    stop_and_call,
    /// Sends the address of a buffer, waits for a word, and adds that to each of the buffer's.
    add_to_buffer,
    /// Counts in the buffer's first word for ever.
    count_up,
    /// Writes the operand to the address of a register, which comes by mailbox.
    write_register,
    /// Adds one to the word at the operand 1,000 times, atomically.
    increment,
    get_from,
    bad_command,
    bad_instruction,
    bad_channel,
    halt,
    breakpoint,
    // Assisted calls.
    print,
    read_input,
    use_descriptor,
    use_heap,
    sleep_briefly,
    print_bad_string,
};

enum { buffer_words = 32 };
