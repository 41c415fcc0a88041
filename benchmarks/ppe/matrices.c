// VMX floats: a matrix product.
#include "common.h"

#include <altivec.h>

enum { size = 128 };

static unsigned work(void) {
    static vector float a[size][size / 4], b[size][size / 4];
    for (int n = 0; n < size * size / 4; ++n) {
        const vector unsigned words = {random_word(), random_word(), random_word(), random_word()};
        a[n % size][n / size] = b[n / (size / 4)][n % (size / 4)] = vec_ctf(words, 31);
    }
    vector unsigned total = {0};
    for (int pass = 0; pass < 4; ++pass)
        for (int i = 0; i < size; ++i)
            for (int j = 0; j < size / 4; ++j) {
                vector float sum = {(float)pass};
                for (int k = 0; k < size; k += 4) {
                    const vector float row = a[i][k / 4];
                    sum = vec_madd(vec_splat(row, 0), b[k][j], vec_madd(vec_splat(row, 1), b[k + 1][j], sum));
                    sum = vec_madd(vec_splat(row, 2), b[k + 2][j], vec_madd(vec_splat(row, 3), b[k + 3][j], sum));
                }
                total += vec_ctu(sum, 8);
            }
    return total[0] ^ total[3];
}
