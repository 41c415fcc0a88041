// Whole powers, by squaring.

#define DEFINE_POWER(name, Real)                                                                                       \
    Real name(Real base, int exponent) {                                                                               \
        Real result = 1;                                                                                               \
        for (unsigned left = exponent < 0 ? -(unsigned)exponent : (unsigned)exponent; left; left >>= 1) {              \
            result = left & 1 ? result * base : result;                                                                \
            base *= base;                                                                                              \
        }                                                                                                              \
        return exponent < 0 ? 1 / result : result;                                                                     \
    }

DEFINE_POWER(__powisf2, float)
DEFINE_POWER(__powidf2, double)
