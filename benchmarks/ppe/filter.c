// Singles and libm: a windowed low-pass filter.
#include "common.h"

#include <math.h>

enum { size = 30000, taps = 64 };

static unsigned work(void) {
    static float signal[size + taps], weights[taps];
    for (int n = 0; n < taps; ++n)
        weights[n] = (float)(sin(0.3 * n + 0.1) / (n + 1));
    for (int n = 0; n < size + taps; ++n)
        signal[n] = cosf((float)n * 0.01F) + (float)(random_word() & 255) / 256;
    float energy = 0;
    for (int n = 0; n < size; ++n) {
        float out = 0;
        for (int k = 0; k < taps; ++k)
            out += weights[k] * signal[n + k];
        energy += out * out;
    }
    return (unsigned)energy;
}
