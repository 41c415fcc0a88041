// libmisc and libsync, on one core. The SPU is given main memory at argp.
#include <assert.h>
#include <libmisc.h>
#include <libsync.h>
#include <string.h>

static void check_memory(void) {
    char* block = calloc_align(5, 7, 7);
    assert((size_t)block % 128 == 0 && block[34] == 0);
    block[34] = 9;
    block = realloc_align(block, 5000, 12);
    assert((size_t)block % 4096 == 0 && block[34] == 9);
    store_vec_unaligned(block + 13, load_vec_unaligned(&"-0123456789abcdef"[1]));
    assert(memcmp(block + 13, "0123456789abcdef", 16) == 0);
    free_align(block);
    assert(!malloc_align((size_t)-9, 4));
}

static void check_vectors(void) {
    assert(max_vec_int3((__vector int){1, -5, 3, 9}) == 3 && min_vec_float4((__vector float){1, 2, 3, -4}) == -4);
    __vector float sum = {0};
    for (int n = 0; n < 1000; ++n)
        sum += clamp_0_to_1_v(rand_minus1_to_1_v());
    assert(min_vec_float4(sum) > 200 && max_vec_float4(sum) < 300);
}

static void check_words(eaddr_t word) {
    atomic_set(word, 5);
    assert(atomic_add_return(2, word) == 5 && atomic_sub_and_test(7, word) && atomic_dec_if_positive(word) == -1);
    assert(read_trylock(word) && read_trylock(word) && !write_trylock(word) && atomic_read(word) == 2);
    mutex_init(word);
    mutex_lock(word);
    assert(!mutex_trylock(word));
    init_completion(word);
    complete(word);
    wait_for_completion(word);
    assert(atomic_read(word) == 0);
}

#ifdef __SPU__
int main(unsigned long long id, unsigned long long memory) {
    static char out[3000], back[3000];
    for (unsigned n = 0; n < sizeof out; ++n)
        out[n] = (char)(n * 7 + id);
    copy_from_ls(memory + 133, (uint32_t)out + 2, 2990);
    copy_to_ls((uint32_t)back + 5, memory + 132, 2992);
    assert(back[5] == 0 && memcmp(back + 6, out + 2, 2990) == 0 && back[2996] == 0);
#else
int main(void) {
    static int words[2];
    const eaddr_t memory = (size_t)words;
#endif
    check_memory();
    check_vectors();
    check_words(memory + 4);
    return 0;
}
