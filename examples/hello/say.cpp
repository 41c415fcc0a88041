#include "say.h"

#include <stdio.h>

void Say::run(cellar::kernel::In<char> text, int32_t speaker, int32_t from) {
    printf("%d told %d to say \"%.*s\"\n", from, speaker, static_cast<int>(text.size()), text.data());
    fflush(stdout);
}
CELLAR_KERNEL(Say);
