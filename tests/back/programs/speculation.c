// A load that runs in vain says nothing of its pointer.
#include <string.h>

__attribute__((weak)) int may_be_null(const int* p, int use) {
    int x = 5;
    if (use)
        x = *p;
    return x * 2 + (p == 0);
}

__attribute__((weak)) int may_be_misaligned(const char* p) {
    int x = 0;
    if ((unsigned)p & 3) {
        memcpy(&x, p, sizeof x);
        return x + 1;
    }
    return *(const int*)p * 3;
}

const char bytes[32] = {[14] = 14, 15, 16, 17};

int main(void) { return may_be_null(0, 0) != 11 || may_be_misaligned(bytes + 14) != 0x0e0f1012; }
