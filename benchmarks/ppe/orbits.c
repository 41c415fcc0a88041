// Doubles, with square roots and divisions: bodies under gravity.
#include "common.h"

enum { count = 256 };

static unsigned work(void) {
    static double place[count][3], speed[count][3];
    for (int n = 0; n < 3 * count; ++n)
        place[n / 3][n % 3] = random_word() * 0x1p-30;
    for (int step = 0; step < 10; ++step) {
        for (int i = 0; i < count; ++i)
            for (int j = 0; j < count; ++j) {
                double apart[3], square = 0.01;
                for (int k = 0; k < 3; ++k) {
                    apart[k] = place[j][k] - place[i][k];
                    square += apart[k] * apart[k];
                }
                const double pull = 1e-4 / (square * __builtin_sqrt(square));
                for (int k = 0; k < 3; ++k)
                    speed[i][k] += pull * apart[k];
            }
        for (int n = 0; n < 3 * count; ++n)
            place[n / 3][n % 3] += speed[n / 3][n % 3];
    }
    return (int)(place[7][1] * 1e6);
}
