// A 128-bit integer, which the ABI passes in one register. It is a vector here, so that the compiler cannot answer an
// operator with a call of the very function that it is in.
#pragma once

#include "bits.h"

typedef vec_ullong2 Wide;
enum { high, low };

static inline int wide_less(Wide a, Wide b) { return a[high] == b[high] ? a[low] < b[low] : a[high] < b[high]; }
static inline Wide wide_subtract(Wide a, Wide b) {
    return (Wide){a[high] - b[high] - (a[low] < b[low]), a[low] - b[low]};
}

static inline int wide_sign(Wide a) { return a[high] >> 63; }
static inline Wide wide_negate_if(int negative, Wide a) { return negative ? wide_subtract((Wide){0, 0}, a) : a; }
static inline Wide wide_magnitude(Wide a) { return wide_negate_if(wide_sign(a), a); }

/// At most 127.
static inline int wide_zeros(Wide a) { return a[high] ? __builtin_clzll(a[high]) : 64 + __builtin_clzll(a[low] | 1); }

static inline Wide shift_left(Wide a, int count) { return spu_slqw(spu_slqwbytebc(a, count), count); }
static inline Wide shift_right(Wide a, int count) { return spu_srqw(spu_srqwbytebc(a, count), count); }
