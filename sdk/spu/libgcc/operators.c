// For GCC's objects. Cellar's compiler expands each of these operators.
#include <stdint.h>

uint64_t __muldi3(uint64_t a, uint64_t b) { return a * b; }
uint64_t __negdi2(uint64_t a) { return -a; }
uint64_t __ashldi3(uint64_t a, int count) { return a << count; }
uint64_t __lshrdi3(uint64_t a, int count) { return a >> count; }
int64_t __ashrdi3(int64_t a, int count) { return a >> count; }
int __cmpdi2(int64_t a, int64_t b) { return (a >= b) + (a > b); }
int __ucmpdi2(uint64_t a, uint64_t b) { return (a >= b) + (a > b); }

double __extendsfdf2(float x) { return x; }
float __truncdfsf2(double x) { return x; }

// The caller compares the result with zero, so a NaN gives whichever sign makes that false.
int __unorddf2(double a, double b) { return __builtin_isunordered(a, b); }
int __ledf2(double a, double b) { return a < b ? -1 : a != b; }
int __gedf2(double a, double b) { return a > b ? 1 : -(a != b); }
int __eqdf2(double a, double b) __attribute__((alias("__ledf2")));
int __nedf2(double a, double b) __attribute__((alias("__ledf2")));
int __ltdf2(double a, double b) __attribute__((alias("__ledf2")));
int __gtdf2(double a, double b) __attribute__((alias("__gedf2")));
