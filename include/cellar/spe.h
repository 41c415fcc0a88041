#pragma once

#include <cellar/error.h>
#include <cellar/program.h>

#include <array>
#include <bitset>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace cellar {

inline constexpr std::uint32_t local_store_size = 256 * 1024;

/// A register as four words. Word 0 is the preferred slot.
using Quadword = std::array<std::uint32_t, 4>;

/// Why an SPE is not running.
struct Stop {
    enum class Reason : std::uint8_t {
        exited,    ///< The program ended, by `stop 0x20nn` or as a stop hook decided.
        signalled, ///< Any other `stop`. Running again continues after it.
        faulted,   ///< The program broke a rule, halted, or reached Options::limit.
        waiting,   ///< It can do nothing until something outside it acts. Running again retries.
        paused,    ///< It has run the instructions that it was asked to.
    };
    Reason reason = Reason::paused;
    /// The operand of `stop`.
    std::uint32_t code = 0;
    /// The status that `cellar run` would end with.
    int exit_status = 0;
    /// For `signalled` and `faulted`, and for `waiting` from Spe::run: where, what, and the usual cure.
    std::string message;
};

/// A DMA command, or one element of a list.
struct Dma {
    /// An MFC opcode, such as 0x20 for put and 0x40 for get.
    std::uint32_t command = 0;
    std::uint32_t local_address = 0;
    std::uint64_t address = 0;
    std::uint32_t size = 0;
    std::uint32_t tag = 0;
};

/// A channel hook's answer.
enum class Hooked : std::uint8_t {
    pass, ///< Cellar handles the access as usual.
    done, ///< The hook has handled it.
    wait, ///< The SPE waits, and asks again later, or at once after Spe::wake.
};

/// Hooks run on the thread that runs the SPE, in that thread's own float mode, and may call the SPE's functions, except
/// `run`, `load`, `save` and `restore`. An Error thrown by a hook becomes a fault of the SPE.
struct Hooks {
    std::function<Hooked(unsigned channel, std::uint32_t& value)> read_channel;
    std::function<Hooked(unsigned channel, std::uint32_t value)> write_channel;
    std::function<Hooked(unsigned channel, std::uint32_t& count)> count_channel;
    /// The channels that those three see. Compiled code runs faster past the rest.
    std::bitset<128> channels = std::bitset<128>().set();
    /// Sees each transfer before it moves. Returns true if it has moved the data itself. An atomic command
    /// that it takes holds no reservation and reports success; hook channel 27 to say otherwise. Proxy DMA bypasses it.
    std::function<bool(const Dma&)> dma;
    /// Sees each `stop`, with the program counter already past it. Returns true to keep running, or else may change
    /// what is reported.
    std::function<bool(Stop&)> stop;
};

/// One Synergistic Processor Element, made and owned by a Machine.
class Spe {
public:
    Spe() = default;
    Spe(const Spe&) = delete;
    Spe& operator=(const Spe&) = delete;
    virtual ~Spe() = default;

    // While the SPE runs, only its hooks may call this group.

    /// Resets the SPE, loads a program, and passes `main` its three arguments.
    virtual void load(const Program& program, std::uint64_t id = 0, std::uint64_t argp = 0, std::uint64_t envp = 0) = 0;
    virtual Quadword get_register(unsigned number) const = 0;
    virtual void set_register(unsigned number, const Quadword& value) = 0;
    virtual std::uint32_t pc() const = 0;
    virtual void set_pc(std::uint32_t address) = 0;
    virtual void set_hooks(Hooks hooks) = 0;

    /// Runs on the calling thread, for at most that many instructions. Never blocks.
    virtual Stop run(std::uint64_t instructions = UINT64_MAX) = 0;
    /// How the last run ended.
    virtual const Stop& last_stop() const = 0;
    /// Instructions run since `load`, not counting `stop`.
    virtual std::uint64_t instructions() const = 0;
    /// How many of those ran as compiled code, since `load` or `restore`.
    virtual std::uint64_t compiled_instructions() const = 0;
    /// The SPE's clock; 0 without Options::cycles.
    virtual std::uint64_t cycles() const = 0;

    /// Registers, local store, channels and queued DMA; not main memory or hooks.
    virtual std::vector<std::uint8_t> save() const = 0;
    /// Throws Error, and changes nothing, unless given what `save` returned.
    virtual void restore(std::span<const std::uint8_t> saved) = 0;

    /// Local store, big-endian as on the hardware.
    virtual std::span<const std::uint8_t> local_store() const = 0;

    // Any thread may call the rest at any time.

    /// These copy data or code, and throw Error if it does not fit.
    virtual void read_local_store(std::uint32_t address, std::span<std::uint8_t> bytes) const = 0;
    virtual void write_local_store(std::uint32_t address, std::span<const std::uint8_t> bytes) = 0;

    /// Returns false if the mailbox already holds four words.
    virtual bool write_inbound_mailbox(std::uint32_t word) = 0;
    virtual std::optional<std::uint32_t> read_outbound_mailbox() = 0;
    virtual std::optional<std::uint32_t> read_interrupt_mailbox() = 0;
    /// `number` is 1 or 2.
    virtual void write_signal(unsigned number, std::uint32_t word) = 0;
    /// In OR mode a signal register gathers the bits written to it; otherwise each write replaces the last.
    virtual void set_signal_or_mode(unsigned number, bool on) = 0;
    /// Runs a get or put from the proxy queue; it is complete on return. Throws Error if it breaks a rule.
    virtual void proxy_dma(const Dma& dma) = 0;
    /// Tells an SPE that waits on a hook or on main memory to look again now.
    virtual void wake() = 0;
};

} // namespace cellar
#pragma GCC visibility pop
