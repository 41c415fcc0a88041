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

__attribute__((weak)) void may_change_type(int* as_int, long* as_long, int again) {
    *as_long = 0;
    *as_int = 1;
    if (again)
        *as_long = 2;
}

int word;
const char bytes[32] = {[14] = 14, 15, 16, 17};

int main(void) {
    may_change_type(&word, (long*)&word, 0);
    return word != 1 || may_be_null(0, 0) != 11 || may_be_misaligned(bytes + 14) != 0x0e0f1012;
}
