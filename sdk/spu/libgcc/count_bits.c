// For GCC's objects. Cellar's compiler expands each of these builtins.
#include <stdint.h>

int __clzsi2(uint32_t x) { return __builtin_clz(x); }
int __clzdi2(uint64_t x) { return __builtin_clzll(x); }
int __ctzsi2(uint32_t x) { return __builtin_ctz(x); }
int __ctzdi2(uint64_t x) { return __builtin_ctzll(x); }
int __clrsbsi2(int32_t x) { return __builtin_clrsb(x); }
int __clrsbdi2(int64_t x) { return __builtin_clrsbll(x); }
int __ffssi2(int32_t x) { return __builtin_ffs(x); }
int __ffsdi2(int64_t x) { return __builtin_ffsll(x); }
int __popcountsi2(uint32_t x) { return __builtin_popcount(x); }
int __popcountdi2(uint64_t x) { return __builtin_popcountll(x); }
int __paritysi2(uint32_t x) { return __builtin_parity(x); }
int __paritydi2(uint64_t x) { return __builtin_parityll(x); }
uint32_t __bswapsi2(uint32_t x) { return __builtin_bswap32(x); }
uint64_t __bswapdi2(uint64_t x) { return __builtin_bswap64(x); }
