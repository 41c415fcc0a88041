// A PowerPC program, from its loading to its end. One for the PS3 is a Linux process whose calls all go to lv2.
#pragma once

#include "system/linux/folders.h"
#include "system/linux/thread.h"

#include <filesystem>

namespace cellar::os {

/// Serves a block of Cellar's own system calls. Several threads may be served at once.
class Extension {
public:
    /// Runs when no core does any longer, and while the chip and the address space still exist.
    virtual ~Extension() = default;
    /// `call` counts from the block's first number. The result is a value, or from -4095 to -1 an errno, which the
    /// guest sees as from any system call: in r3, with cr0's SO bit set. Throwing Failure fails the call too; throwing
    /// Error ends the run, with the thread's place put before the message.
    virtual i64 serve(Thread& thread, u32 call) = 0;
    /// What the extension's own cores have executed. Asked when no core runs.
    virtual u64 instructions() const { return 0; }
};

/// Linux's own numbers all lie below this.
inline constexpr u32 first_extension_call = 0x1000;

struct Launch {
    Options options;
    std::filesystem::path program;
    /// With the program's name first.
    std::vector<std::string> arguments;
    std::vector<std::string> environment;
    /// Holds `lib` and `lib64`, whose libraries are found before Debian's. May be empty.
    std::filesystem::path sdk;
    /// For a PS3 program.
    Folders::Map folders;
};

/// Runs a program, and those that it becomes by execve, and returns the exit status. Throws Error if the run ends in
/// any other way. The program shares this process's descriptors and signals, and if it forks, this returns in both.
int run(Launch launch);

struct Kernel;

class Process {
public:
    /// Loads the program. Throws Error.
    explicit Process(Launch given);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    const Launch launch;
    /// Other cores join the run by `chip.scheduler->start`, from any turn. What their turns throw ends the run, and
    /// when the program exits they are dropped wherever they are. In the child of a fork they never run again.
    machine::Chip chip;
    AddressSpace memory;
    /// The state of Linux's own calls.
    const std::unique_ptr<Kernel> kernel;

    bool wide() const { return memory.window().space.wide; }
    /// Before the run; os::run does so for each of Cellar's extensions.
    void extend(u32 first_call, u64 count, std::unique_ptr<Extension> extension);
    /// Prints "cellar: " and a line on stderr, unless this process has printed it before.
    void warn(const std::string& message);

    /// Of all cores, when none runs.
    u64 instructions() const;

    /// Serves the call that the thread has made.
    i64 serve(Thread& thread);

private:
    struct Block {
        u32 first;
        u64 count;
        std::unique_ptr<Extension> extension;
    };
    std::vector<Block> blocks_;
};

} // namespace cellar::os
