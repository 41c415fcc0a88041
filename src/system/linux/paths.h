// Where the guest's view of files differs from the host's: its libraries, and what Linux says about the machine.
#pragma once

#include "system/linux/process.h"

namespace cellar::os {

/// A library of the program's width, from the SDK or from Debian's cross packages.
std::optional<std::filesystem::path> find_library(const Process& process, const std::filesystem::path& name);

/// Whether the path is that of /proc's link to the running program.
bool names_own_executable(std::string_view path);

/// Whether Cellar itself writes what the file seems to hold.
bool is_made_up(const Process& process, const std::string& path);

/// As openat, with the host's flags. Returns a descriptor or a negative errno.
i64 open_file(const Thread& thread, int folder, const std::string& path, int flags, u32 mode);

} // namespace cellar::os
