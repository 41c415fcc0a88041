#pragma once

#include "system/lv2/kernel.h"

namespace cellar::lv2 {

/// The host's name for one of the program's files. Throws Failure.
std::string host_path(const Call& call, const std::string& path);

} // namespace cellar::lv2
