// What G++ 4.1 took with a warning at most.
#include "check.h"

#define WORD "two"

struct Constants {
    static const float half = 0.5f;
};

template <class T>
int early(T value) {
    return late(value);
}
int late(int value) throw(int) { return value + 1; }

int calls;
APART int no_result() { ++calls; }

// clang-format off
int main(unsigned long long, unsigned long long, unsigned long long) {
    register int negative = -1;
    unsigned char narrowed[] = {negative, 300 - 44};
    char* text = "one "WORD;
    bool flag = false;
    flag++;
    no_result();
    CHECK(Constants::half == 0.5f && early(1) == 2 && calls == 1 && flag);
    CHECK(narrowed[0] == 255 && narrowed[1] == 0 && strcmp(text, "one two") == 0);
    CHECK(text > 0 && !(0 >= text));
}
