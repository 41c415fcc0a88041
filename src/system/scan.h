// scanf for a guest.
#pragma once

#include "system/conversion.h"
#include "system/local_store.h"

#include <cstdio>

namespace cellar::system {

/// Returns how many values it stored, or EOF if the input ended before the first.
int scan(LocalStore& memory, std::string_view format, const NextArgument& next, std::FILE* input);

} // namespace cellar::system
