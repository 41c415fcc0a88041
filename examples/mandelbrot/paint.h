// Works out a row of the picture on an SPE.
//
// A character cell is sampled at 4 x 8 points: eight vectors of four. A float operation takes six cycles but a new one
// can start every cycle, so eight independent vectors keep the even pipe full.
#pragma once

#include "job.h"

#include <spu_intrinsics.h>

enum { vectors = 8, iterations = 10000, iterations_between_looks = 4 };

static const float pitch = 0.0096F, left_edge = -2.25F, top_edge = 1.1472F;

struct Points {
    vec_float4 re, im;
    /// All ones until the point escapes.
    vec_uint4 inside;
    /// How long it stayed within a radius of 2.
    vec_uint4 count;
};

/// z = z^2 + c. Points that have escaped are held at zero, or they would grow until they saturate.
static inline void iterate(struct Points* z, vec_float4 c_re, vec_float4 c_im) {
    const vec_float4 square = spu_mul(z->im, z->im);
    z->inside &= spu_cmpgt(spu_splats(4.0F), spu_madd(z->re, z->re, square));
    z->count -= z->inside;
    z->im = spu_and(spu_madd(spu_add(z->im, z->im), z->re, c_im), (vec_float4)z->inside);
    z->re = spu_and(spu_madd(z->re, z->re, spu_sub(c_re, square)), (vec_float4)z->inside);
}

static inline void sample(struct Points cell[vectors], int column, int row) {
    const vec_float4 c_re = spu_convtf((vec_int4){0, 1, 2, 3} + 4 * column, 0) * pitch + left_edge;
    vec_float4 c_im[vectors];
    for (int n = 0; n < vectors; ++n) {
        c_im[n] = spu_splats(top_edge - (float)(vectors * row + n) * pitch);
        cell[n] = (struct Points){.inside = spu_splats(~0U)};
    }

    for (int done = 0; done < iterations; done += iterations_between_looks) {
        vec_uint4 inside = {0};
#pragma GCC unroll 8
        for (int n = 0; n < vectors; ++n) {
#pragma GCC unroll 4
            for (int step = 0; step < iterations_between_looks; ++step)
                iterate(&cell[n], c_re, c_im[n]);
            inside |= cell[n].inside;
        }
        if (spu_extract(spu_gather(inside), 0) == 0)
            break;
    }
}

/// The mean over half a cell, from 0 to 255, of a ramp over the logarithm of the count. The set itself is black.
static unsigned primary(const struct Points* half, float slope, float offset) {
    vec_uint4 sum = {0};
    for (int n = 0; n < vectors / 2; ++n) {
        // A float's bits, less those of 1, are close to its logarithm times 2^23.
        const vec_float4 logarithm = spu_convtf((vec_int4)spu_convtf(half[n].count, 0) - 0x3f800000, 23);
        // The conversion saturates, which clamps the ramp.
        sum += spu_andc(spu_convtu(logarithm * slope + offset, 32) >> 24, half[n].inside);
    }
    return (sum[0] + sum[1] + sum[2] + sum[3]) / 16;
}

static struct Colour shade(const struct Points* half) {
    return (struct Colour){primary(half, 0.45F, -1.55F), primary(half, 0.36F, -0.9F), primary(half, 0.3F, -0.3F)};
}

static void paint_row(struct Cell* cells, int row) {
    for (int column = 0; column < columns; ++column) {
        struct Points cell[vectors];
        sample(cell, column, row);
        cells[column] = (struct Cell){shade(cell), shade(cell + vectors / 2)};
    }
}
