/* Cellar's C interface. It mirrors the C++ classes; docs/embedding.md has whole programs.
 *
 * A function that can fail returns a cellar_status, and takes as its last argument a cellar_error to fill in, or NULL.
 * Other functions take only valid handles. Those that destroy something accept NULL. */
#ifndef CELLAR_CELLAR_H
#define CELLAR_CELLAR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define CELLAR_LOCAL_STORE_SIZE 0x40000
/** For cellar_spe_run: no bound on the instructions. */
#define CELLAR_UNBOUNDED UINT64_MAX

/** Where the parts of an SPE lie in its window of main memory; see cellar_machine_map_spe. */
enum {
    CELLAR_WINDOW_LOCAL_STORE = 0,
    CELLAR_WINDOW_OUTBOUND_MAILBOX = 0x44004,
    CELLAR_WINDOW_INBOUND_MAILBOX = 0x4400c,
    CELLAR_WINDOW_MAILBOX_STATUS = 0x44014,
    CELLAR_WINDOW_SIGNAL1 = 0x5400c,
    CELLAR_WINDOW_SIGNAL2 = 0x5c00c,
    CELLAR_WINDOW_SIZE = 0x60000
};

typedef enum cellar_status {
    CELLAR_OK,
    CELLAR_REFUSED,  /**< Bad input, or a run that Cellar stopped: a deadlock, or the instruction limit. */
    CELLAR_FAULT,    /**< A guest broke a rule of the hardware. */
    CELLAR_NO_MEMORY /**< The host ran out. */
} cellar_status;

/** Changed only by a call that fails. */
typedef struct cellar_error {
    /** The status that `cellar run` would end with. */
    int exit_status;
    /** The cause and the cure, cut short if need be. */
    char message[1020];
} cellar_error;

typedef struct cellar_program cellar_program;
typedef struct cellar_machine cellar_machine;
typedef struct cellar_spe cellar_spe;

/** Such as "0.1.0". */
const char* cellar_version(void);

/* Programs. Text that these return belongs to the caller, who passes it to free(). */

typedef struct cellar_segment {
    uint32_t address;
    /** Its size in local store; what `bytes` does not cover is zero. */
    uint32_t size;
    /** Lives as long as the program. */
    const uint8_t* bytes;
    size_t byte_count;
    bool executable;
    /** Loaded by the program's overlay manager, and not at the start. */
    bool overlay;
} cellar_segment;

cellar_status cellar_program_read(const char* path, cellar_program** program, cellar_error* error);
/** Copies the ELF file from memory. */
cellar_status cellar_program_parse(const void* elf, size_t size, cellar_program** program, cellar_error* error);
/** An SPE that has loaded the program does not need it any more. */
void cellar_program_destroy(cellar_program* program);
uint32_t cellar_program_entry(const cellar_program* program);
/** Returns false past the last one. */
bool cellar_program_segment(const cellar_program* program, size_t index, cellar_segment* segment);
cellar_status cellar_program_symbol(const cellar_program* program, const char* name, uint32_t* address,
                                    cellar_error* error);
/** What is known of an address: "main+0x1c (demo.c:12)", "main+0x1c", or "". */
cellar_status cellar_program_locate(const cellar_program* program, uint32_t address, char** text, cellar_error* error);
cellar_status cellar_program_disassemble(const cellar_program* program, char** text, cellar_error* error);

/* Machines: main memory, any number of SPEs, and the threads that run them. */

/** `options` are written as for `cellar run`, and apply after CELLAR_OPTIONS. They may be NULL. */
cellar_status cellar_machine_create(const char* options, cellar_machine** machine, cellar_error* error);
/** Stops whatever still runs, and destroys the machine's SPEs. */
void cellar_machine_destroy(cellar_machine* machine);
cellar_status cellar_machine_add_spe(cellar_machine* machine, cellar_spe** spe, cellar_error* error);

/** Lends DMA the caller's memory, which must outlive the mapping. */
cellar_status cellar_machine_map(cellar_machine* machine, uint64_t address, void* memory, size_t size,
                                 cellar_error* error);
cellar_status cellar_machine_map_read_only(cellar_machine* machine, uint64_t address, const void* memory, size_t size,
                                           cellar_error* error);
/** Maps new, zeroed memory. `memory` may be NULL. */
cellar_status cellar_machine_allocate(cellar_machine* machine, uint64_t address, size_t size, void** memory,
                                      cellar_error* error);
/** Maps an SPE's local store and problem-state registers, so that other SPEs can reach them. */
cellar_status cellar_machine_map_spe(cellar_machine* machine, uint64_t address, cellar_spe* spe, cellar_error* error);
/** Removes the mapping that starts at this address. */
cellar_status cellar_machine_unmap(cellar_machine* machine, uint64_t address, cellar_error* error);

/** Runs an SPE in the background from its current state. */
cellar_status cellar_machine_start(cellar_machine* machine, cellar_spe* spe, cellar_error* error);
/** Waits until every started SPE has stopped. It fails on a fault or a deadlock. */
cellar_status cellar_machine_wait(cellar_machine* machine, cellar_error* error);
/** Between these two, which nest, cellar_machine_wait assumes that another thread may act, and reports no deadlock. */
cellar_status cellar_machine_begin_outside_calls(cellar_machine* machine, cellar_error* error);
cellar_status cellar_machine_end_outside_calls(cellar_machine* machine, cellar_error* error);

/* SPEs. While one runs, only its hooks may call this group, and they may not load, run, save or restore it. */

typedef enum cellar_stop_reason {
    CELLAR_EXITED,    /**< The program ended, by `stop 0x20nn` or as a stop hook decided. */
    CELLAR_SIGNALLED, /**< Any other `stop`. Running again continues after it. */
    CELLAR_FAULTED,   /**< The program broke a rule, halted, or reached the instruction limit. */
    CELLAR_WAITING,   /**< It can do nothing until something outside it acts. Running again retries. */
    CELLAR_PAUSED     /**< It has run the instructions that it was asked to. */
} cellar_stop_reason;

typedef struct cellar_stop {
    cellar_stop_reason reason;
    /** The operand of `stop`. */
    uint32_t code;
    /** The status that `cellar run` would end with. */
    int exit_status;
    /** Where, what, and the usual cure; never NULL. It lasts until the SPE next changes. */
    const char* message;
} cellar_stop;

/** Resets the SPE, loads a program, and passes `main` its three arguments. */
cellar_status cellar_spe_load(cellar_spe* spe, const cellar_program* program, uint64_t id, uint64_t argp, uint64_t envp,
                              cellar_error* error);
/** Word 0 is the preferred slot. */
cellar_status cellar_spe_get_register(const cellar_spe* spe, unsigned number, uint32_t words[4], cellar_error* error);
cellar_status cellar_spe_set_register(cellar_spe* spe, unsigned number, const uint32_t words[4], cellar_error* error);
uint32_t cellar_spe_pc(const cellar_spe* spe);
cellar_status cellar_spe_set_pc(cellar_spe* spe, uint32_t address, cellar_error* error);

/** Runs on the calling thread, for at most that many instructions. A guest's fault is a kind of stop, not a failure.
 *  `stop` may be NULL. */
cellar_status cellar_spe_run(cellar_spe* spe, uint64_t instructions, cellar_stop* stop, cellar_error* error);
cellar_stop cellar_spe_last_stop(const cellar_spe* spe);
/** Instructions run since loading, how many of those ran as compiled code, and the clock (0 without --cycles). */
uint64_t cellar_spe_instructions(const cellar_spe* spe);
uint64_t cellar_spe_compiled_instructions(const cellar_spe* spe);
uint64_t cellar_spe_cycles(const cellar_spe* spe);

/** Saves registers, local store, channels and queued DMA. The caller passes `*state` to free(). */
cellar_status cellar_spe_save(const cellar_spe* spe, void** state, size_t* size, cellar_error* error);
/** Changes nothing if it fails. */
cellar_status cellar_spe_restore(cellar_spe* spe, const void* state, size_t size, cellar_error* error);

/* Any thread may call this group at any time. */

/** A DMA command, or one element of a list. */
typedef struct cellar_dma {
    /** An MFC opcode, such as 0x20 for put and 0x40 for get. */
    uint32_t command;
    uint32_t local_address;
    uint64_t address;
    uint32_t size;
    uint32_t tag;
} cellar_dma;

/** CELLAR_LOCAL_STORE_SIZE bytes, big-endian as on the hardware. While the SPE runs, only its hooks may look. */
const uint8_t* cellar_spe_local_store(const cellar_spe* spe);
/** These copy data or code. */
cellar_status cellar_spe_read_local_store(const cellar_spe* spe, uint32_t address, void* bytes, size_t size,
                                          cellar_error* error);
cellar_status cellar_spe_write_local_store(cellar_spe* spe, uint32_t address, const void* bytes, size_t size,
                                           cellar_error* error);
/** These return false if the mailbox is full, or empty. */
bool cellar_spe_write_inbound_mailbox(cellar_spe* spe, uint32_t word);
bool cellar_spe_read_outbound_mailbox(cellar_spe* spe, uint32_t* word);
bool cellar_spe_read_interrupt_mailbox(cellar_spe* spe, uint32_t* word);
/** `number` is 1 or 2. */
cellar_status cellar_spe_write_signal(cellar_spe* spe, unsigned number, uint32_t word, cellar_error* error);
/** In OR mode a signal register gathers the bits written to it; otherwise each write replaces the last. */
cellar_status cellar_spe_set_signal_or_mode(cellar_spe* spe, unsigned number, bool on, cellar_error* error);
/** Runs a get or put from the proxy queue; it is complete on return. */
cellar_status cellar_spe_proxy_dma(cellar_spe* spe, const cellar_dma* dma, cellar_error* error);
/** Tells an SPE that waits on a hook or on main memory to look again now. */
void cellar_spe_wake(cellar_spe* spe);

/* Hooks and the console. Set them while the SPE does not run, in either order. */

typedef enum cellar_answer {
    CELLAR_PASS, /**< Cellar goes on as usual. */
    CELLAR_DONE, /**< The hook has handled the channel, moved the data, or served the `stop` so that the SPE runs on. */
    CELLAR_WAIT, /**< For channels only: the SPE waits, and asks again later, or at once after cellar_spe_wake. */
    CELLAR_FAIL  /**< The SPE faults. */
} cellar_answer;

/** Any of the functions may be NULL. They run on the thread that runs the SPE, in that thread's own float mode. */
typedef struct cellar_hooks {
    void* context;
    cellar_answer (*read_channel)(void* context, cellar_spe* spe, unsigned channel, uint32_t* value);
    cellar_answer (*write_channel)(void* context, cellar_spe* spe, unsigned channel, uint32_t value);
    cellar_answer (*count_channel)(void* context, cellar_spe* spe, unsigned channel, uint32_t* count);
    /** The channels that those three see: channel n is bit n % 64 of element n / 64. All zeroes means every channel.
     *  Compiled code runs faster past the rest. */
    uint64_t channels[2];
    /** Sees each transfer before it moves. */
    cellar_answer (*dma)(void* context, cellar_spe* spe, const cellar_dma* dma);
    /** Sees each `stop`, with the program counter already past it, and may change what is reported. */
    cellar_answer (*stop)(void* context, cellar_spe* spe, cellar_stop* stop);
} cellar_hooks;

/** Copies the hooks. NULL removes them. */
cellar_status cellar_spe_set_hooks(cellar_spe* spe, const cellar_hooks* hooks, cellar_error* error);

/** All zeroes gives the console of `cellar run`. */
typedef struct cellar_console_options {
    /** The program's standard streams, which stay open until the console is closed. NULL means the process's own. */
    FILE* in;
    FILE* out;
    FILE* err;
    /** Calls that name a host file fail with EACCES. */
    bool deny_files;
    /** The caller reads the outbound mailboxes; the console neither prints their words nor serves lv2's printf. */
    bool leave_mailboxes;
} cellar_console_options;

/** Serves newlib's assisted calls and lv2's printf and exit, and prints mailbox words. The console sees what the hooks
 *  pass on, and is flushed when a run or a wait ends, other than by a pause. `options` may be NULL. */
cellar_status cellar_spe_open_console(cellar_spe* spe, const cellar_console_options* options, cellar_error* error);
/** Flushes the console and closes the program's files. Destroying the machine does so too. */
cellar_status cellar_spe_close_console(cellar_spe* spe, cellar_error* error);
/** Queues a word, which enters the inbound mailbox when there is room. Call it after loading, from any thread. */
cellar_status cellar_spe_console_send(cellar_spe* spe, uint32_t word, cellar_error* error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
