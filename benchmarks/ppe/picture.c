// VMX integers: sharpens a picture, through misaligned loads, widening, saturation and packing.
#include "common.h"

#include <altivec.h>

enum { width = 1024, size = width * 256 };

static vector unsigned char at(const unsigned char* from) {
    return vec_perm(vec_ld(0, from), vec_ld(15, from), vec_lvsl(0, from));
}

static vector short sharpen(vector unsigned short middle, vector unsigned short around) {
    return vec_subs((vector short)vec_adds(middle, middle), (vector short)around);
}

static unsigned work(void) {
    static unsigned char pixels[2][size + 2 * width + 32] __attribute__((aligned(16)));
    for (int n = 0; n < size; n += 7)
        pixels[0][width + n] = random_word();
    const vector unsigned char zero = {0};
    vector unsigned total = {0};
    for (int pass = 0; pass < 100; ++pass)
        for (int n = width; n < width + size; n += 16) {
            const unsigned char* in = pixels[pass % 2] + n;
            const vector unsigned char around =
                vec_avg(vec_avg(at(in - 1), at(in + 1)), vec_avg(at(in - width), at(in + width)));
            const vector unsigned char out = vec_packsu(sharpen((vector unsigned short)vec_mergeh(zero, at(in)),
                                                                (vector unsigned short)vec_mergeh(zero, around)),
                                                        sharpen((vector unsigned short)vec_mergel(zero, at(in)),
                                                                (vector unsigned short)vec_mergel(zero, around)));
            vec_st(out, n, pixels[1 - pass % 2]);
            total = vec_sum4s(out, total);
        }
    return total[0] ^ total[2];
}
