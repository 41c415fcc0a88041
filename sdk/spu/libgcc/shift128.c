#include "wide.h"

Wide __ashlti3(Wide a, int count) { return shift_left(a, count); }
Wide __lshrti3(Wide a, int count) { return shift_right(a, count); }

Wide __ashrti3(Wide a, int count) {
    const Wide signs = (Wide)spu_splats(-wide_sign(a));
    return shift_right(a ^ signs, count) ^ signs;
}
