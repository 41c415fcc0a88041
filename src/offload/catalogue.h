// What the program and its libraries declare as they load: portable types, read-only globals and kernels.
// This is the runtime's only global state, apart from each thread's worker.
#pragma once

#include <cellar/kernel.h>
#include <cellar/offload/pup.h>

#include <map>
#include <string>

namespace cellar::offload::detail {

using ReadonlyValues = std::map<std::string, Bytes>;
ReadonlyValues pack_readonlies();
void unpack_readonlies(const ReadonlyValues& values);

/// Throws unless exactly one library has compiled the kernel for the target, with these parameters.
const kernel::Code& find_code(const kernel::Declaration& declaration, std::string_view target);

} // namespace cellar::offload::detail
