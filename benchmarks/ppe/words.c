// Integers and the C library: formats words, and counts them in a hash table on the heap.
#include "common.h"

#include <string.h>

enum { buckets = 4096 };

struct Entry {
    struct Entry* next;
    unsigned count;
    char word[24];
};

static unsigned work(void) {
    struct Entry* table[buckets] = {0};
    for (int n = 0; n < 100000; ++n) {
        struct Entry fresh = {0};
        snprintf(fresh.word, sizeof fresh.word, "%s-%u", n % 3 ? "cell" : "engine", random_word() % 10000);
        unsigned hash = 0;
        for (const char* letter = fresh.word; *letter; ++letter)
            hash = hash * 33 + *letter;
        struct Entry** at = &table[hash % buckets];
        while (*at && strcmp((*at)->word, fresh.word) != 0)
            at = &(*at)->next;
        if (!*at)
            *(*at = malloc(sizeof fresh)) = fresh;
        ++(*at)->count;
    }
    unsigned sum = 0;
    for (int n = 0; n < buckets; ++n)
        for (struct Entry *entry = table[n], *next = 0; entry; entry = next) {
            sum = sum * 3 + entry->count;
            next = entry->next;
            free(entry);
        }
    return sum;
}
