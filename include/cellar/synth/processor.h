// Running streams and SPU executables, and the main memory that they share with the host.
#pragma once

#include <cellar/options.h>
#include <cellar/synth/values.h>

#pragma GCC visibility push(default)
namespace cellar::synth {

/// The host's own array, of any shape.
struct HostArray {
    /// Bytes of an item whose order must be reversed to make it big-endian.
    struct Swap {
        std::size_t offset, size;
        bool operator==(const Swap&) const = default;
    };
    struct Axis {
        std::size_t length;
        std::ptrdiff_t stride;
        bool operator==(const Axis&) const = default;
    };

    std::uint8_t* data = nullptr;
    std::size_t item_size = 1;
    /// Outermost first.
    std::vector<Axis> axes;
    std::vector<Swap> swaps;
    bool writable = true;

    bool operator==(const HostArray&) const = default;
};

/// Part of main memory, at a multiple of 128. Its contents last until the runs that began in its lifetime are over.
class Buffer {
public:
    Buffer() = default;
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    virtual ~Buffer() = default;

    virtual std::uint32_t address() const = 0;
    /// As programs see them: big-endian.
    virtual std::span<std::uint8_t> bytes() const = 0;

    // For a lent array. Runs call these for themselves.

    /// Brings in what the host has changed. `alone` promises that no program is running, which is quicker.
    virtual void import_changes(bool /*alone*/ = false) {}
    /// Takes out what programs have changed. If the array is read-only, undoes that and throws Error.
    virtual void export_changes() {}
};

/// A number, a whole register, or a buffer's address.
using Argument = std::variant<std::int64_t, double, Quadword, std::shared_ptr<Buffer>>;

/// Called every few milliseconds during a wait, and may throw to end it. It says whether another thread could still act
/// on the runs; if none could, a wait that nothing else can end throws Error.
using Poll = std::function<bool()>;

/// What to run.
struct Job {
    /// Up to eight arguments arrive in Stream::parameter. An SPU's numbers fill all four words.
    Job(const Stream& code, std::vector<Argument> arguments = {});
    /// The arguments are `main`'s three. Its output goes to the process's.
    Job(Program program, std::vector<Argument> arguments = {});
    /// Calls a function by the ABI, without the start-up code. Buffers are copied to local store and back.
    Job(Program program, std::string function, std::vector<Argument> arguments);

    std::vector<Argument> arguments;
    /// Other buffers to hold, and to exchange with the host.
    std::vector<std::shared_ptr<Buffer>> buffers;
    /// Words for an SPE's inbound mailbox.
    std::vector<std::uint32_t> mailbox;
    unsigned rank = 0;
    unsigned ranks = 1;

    // For the rest of the library.

    std::shared_ptr<const Image> image;
    std::optional<Program> program;
    std::string function;
    std::shared_ptr<Buffer> overlays;
};

enum class Mailbox : std::uint8_t { inbound, outbound, interrupt };

/// A job on a core of its own. Any thread may use it. Destroying the last copy cancels it.
class Run {
public:
    /// Waits for the end, and copies changes back to the host's arrays. Throws Error for a fault or a deadlock.
    void join(const Poll& poll = {}) const { join({this, 1}, poll); }
    /// If one fails, the rest are cancelled.
    static void join(std::span<const Run> runs, const Poll& poll = {});
    bool done() const;
    bool cancelled() const;
    /// These two return once it has left off.
    void cancel() const;
    void suspend() const;
    /// Goes on after `suspend`, or after a `stop` that was not an exit.
    void resume() const;
    /// Exchanges changes with the host's arrays now.
    void synchronize() const;

    // These need it done or suspended.

    Quadword get(const Register& reg) const;
    /// Stream::result, or what a function returned. An SPU's `real` is its first word, as a float.
    std::int32_t integer() const;
    double real() const;
    Quadword vector() const;
    /// For an SPE: how it ended.
    Stop stop() const;
    std::uint64_t instructions() const;

    // These need an SPE.

    /// Neither waits: a word is queued until the mailbox has room. If it is a buffer's address, the job gains that.
    void send(std::uint32_t word) const;
    void signal(unsigned number, std::uint32_t word) const;
    /// Waits for a word. Those written during `join` have been kept.
    std::uint32_t receive(Mailbox box = Mailbox::outbound, const Poll& poll = {}) const;
    /// The words waiting, or for the inbound mailbox the room.
    unsigned available(Mailbox box) const;
    /// For its local store, signal modes and proxy DMA.
    Spe& spe() const;
    /// Where its window lies in main memory; see spe_window.
    std::uint32_t address() const;

    struct State;

private:
    friend class Processor;
    explicit Run(std::shared_ptr<State> state) : state_(std::move(state)) {}
    std::shared_ptr<State> state_;
};

/// Where a run's cycles went on a real SPE, by the cycle model.
struct Timing {
    /// Waiting for a register, after a branch, for a channel or DMA, behind a double, and for instructions.
    enum Stall : std::uint8_t { dependency, branch, channel, busy, fetch };
    static constexpr std::array<std::string_view, 5> stall_names{"dependency", "branch", "channel", "busy", "fetch"};

    struct Counts {
        std::uint64_t instructions = 0;
        /// Those that shared a cycle with the one before.
        std::uint64_t paired = 0;
        std::array<std::uint64_t, stall_names.size()> stalls{};
    };
    struct Line : Counts {
        std::uint32_t address = 0;
        std::string text;
    };

    /// The instructions, less those paired, plus the stalls.
    std::uint64_t cycles = 0;
    Counts total;
    /// One for each instruction that ran, by address. A stall counts against the instruction that had to wait.
    std::vector<Line> lines;

    std::string report() const;
};

/// Main memory, and as many PowerPC threads and SPEs as its runs need. Copies refer to the same one, which any thread
/// may use. Running a PowerPC stream installs a handler for SIGSEGV and SIGBUS, which passes on the host's own.
class Processor {
public:
    /// Addresses below this are never given out, and are free for `lend` to be told to use.
    static constexpr std::uint32_t first_address = 0x60a30000;

    /// Options::cycles has no effect; see `time`.
    explicit Processor(const Options& options = Options::from_environment());

    /// Zeroed memory, which the host and running programs share.
    std::shared_ptr<Buffer> allocate(std::size_t bytes) const;
    /// A big-endian copy. A run that uses it takes the host's changes when it starts, and gives back its own when it is
    /// joined. The array must outlast `owner`, which the buffer holds.
    std::shared_ptr<Buffer> lend(const HostArray& array, std::shared_ptr<void> owner = {},
                                 std::optional<std::uint32_t> address = {}) const;
    template <class T>
        requires std::is_arithmetic_v<T>
    std::shared_ptr<Buffer> lend(std::span<T> array) const {
        auto* data = const_cast<std::uint8_t*>(reinterpret_cast<const std::uint8_t*>(array.data()));
        return lend({data, sizeof(T), {{array.size(), sizeof(T)}}, {{0, sizeof(T)}}, !std::is_const_v<T>});
    }
    /// The buffer that holds an address or ends at it, if any.
    std::shared_ptr<Buffer> find(std::uint32_t address) const;

    /// Runs on the calling thread, and joins.
    Run run(Job job, const Poll& poll = {}) const;
    Run start(Job job) const;
    /// Starts it that many times, each with its own rank.
    std::vector<Run> start_many(const Job& job, unsigned ranks) const;
    /// Runs an SPU job in the cycle model.
    Timing time(Job job, const Poll& poll = {}) const;
    /// Cancels every run, and waits until no thread is at work, as before the process exits.
    void cancel_all() const;

    struct Parts;

private:
    std::shared_ptr<Parts> parts_;
};

} // namespace cellar::synth
#pragma GCC visibility pop
