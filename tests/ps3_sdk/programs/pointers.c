// Four-byte pointers in a program's own structures. This is both C and C++.
#include <ppu-types.h>

#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

typedef struct Node {
    struct Node* next ATTRIBUTE_PRXPTR;
    const char* name ATTRIBUTE_PRXPTR;
    int* values ATTRIBUTE_PRXPTR;
    int (*change)(int) ATTRIBUTE_PRXPTR;
#ifdef __cplusplus
    int first_value() const { return *values; }
#endif
} Node;

static int twice(int x) { return 2 * x; }

int numbers[64];
Node last = {NULL, "last", &numbers[2], twice};

__attribute__((noinline)) static int total(const Node* node, int count) {
    int sum = 0;
    for (; node; node = node->next)
        for (int i = -1; i < count; ++i)
            sum += node->change(node->values[i]);
    return sum;
}

__attribute__((noinline)) static void fill(Node* node, int count) {
    while (count--)
        *node->values++ = count;
}

__attribute__((noinline)) static void choose(Node* node, int which) {
    int* chosen ATTRIBUTE_PRXPTR = &numbers[1];
    if (which)
        chosen = &numbers[puts("chosen") > 0 ? 5 : 6];
    node->values = chosen;
}

int main(void) {
    // An address with its top bit set must not be taken for a negative number.
    int* high = (int*)mmap((void*)0x90000000, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert(high == (int*)0x90000000);
    Node first = {&last, strcpy((char*)(high + 100), "first"), high, twice};
    fill(&first, 40);
    assert(first.values == high + 40 && first.values - high == 40 && first.values > high);
    assert(high - first.values == -40 && (u64)first.values == 0x900000a0);
    assert((u64)(void*)first.values > 0x90000000); // NOLINT(bugprone-casting-through-void): as PSL1GHT programs do
    first.values -= 39;
    memcpy(last.values - 1, first.values - 1, 40 * sizeof(int));
    printf("%zu %s %s %d\n", sizeof(Node), first.name, first.next->name, total(&first, 39));
    choose(&first, 1);
    assert(first.values == &numbers[5] && *first.values == 35);
#ifdef __cplusplus
    assert(first.next->first_value() == 38);
#endif
    return 0;
}
