#pragma once

#include <cellar/kernel.h>

struct Say {
    static void run(cellar::kernel::In<char> text, int32_t speaker, int32_t from);
};
