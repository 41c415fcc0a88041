// Leaves no temporary or half-written file behind, however the compiler ends.
#pragma once

#include <sys/types.h>

#include <string>

namespace cellar::compiler {

/// From now on a signal, a crash or a fatal error in LLVM removes every Doomed file. The last two print a message that
/// starts with `program`, and end with status 4, as GCC's do.
void guard_against_sudden_ends(const std::string& program);

/// Names the process that a signal must end first, lest it write a file after its removal. 0 is none.
void watch_child(pid_t child);

/// A file that is removed with this object, unless it is kept. Devices and links are never removed.
class Doomed {
public:
    explicit Doomed(std::string path);
    /// Makes a new, empty file in the folder for temporary ones.
    static Doomed temporary(std::string_view suffix, const std::string& stem = "cellar");
    Doomed(Doomed&& other) noexcept;
    ~Doomed();

    const std::string& path() const { return path_; }
    void keep();

private:
    std::string path_;
    bool doomed_ = true;
};

} // namespace cellar::compiler
