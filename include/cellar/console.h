#pragma once

#include <cellar/spe.h>

#include <cstdint>
#include <cstdio>
#include <memory>

#pragma GCC visibility push(default)
namespace cellar {

struct ConsoleOptions {
    /// The program's standard streams. They are borrowed, and never closed.
    std::FILE* in = stdin;
    std::FILE* out = stdout;
    std::FILE* err = stderr;
    /// Whether the program may name the host's files. If not, such calls fail with EACCES.
    bool files = true;
    /// Whether the console prints outbound mailbox words and serves lv2's printf. If not, it leaves those to the
    /// caller.
    bool mailboxes = true;
};

/// The outside world of an SPU program that has no PowerPC side: newlib's assisted calls, lv2's printf and exit, and a
/// reader for its mailboxes. It must be destroyed before the SPE's machine.
class Console {
public:
    /// Sets the SPE's hooks. `first` are the caller's own: the console sees what they pass on.
    explicit Console(Spe& spe, const ConsoleOptions& options = {}, const Hooks& first = {});
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    /// Flushes.
    ~Console();

    /// Replaces the caller's hooks, while the SPE does not run.
    void set_hooks(const Hooks& first);
    /// Queues a word, which enters the inbound mailbox when there is room. Call it after Spe::load, from any thread.
    void send(std::uint32_t word);
    /// Writes out all that the program has printed. A `stop` that ends a run does this; no hook sees a fault or a
    /// deadlock, so call it before reporting one. After a mere pause it could take an lv2 operand for output.
    void flush();

private:
    class Services;
    Spe& spe_;
    std::shared_ptr<Services> services_;
};

} // namespace cellar
#pragma GCC visibility pop
