// Everything is built on reading a word with a reservation, and writing it if the reservation has held.
#include <libsync.h>
#include <stdint.h>

#ifdef __SPU__
#include <spu_mfcio.h>

static volatile unsigned line[32] __attribute__((aligned(128)));

static unsigned reserve(eaddr_t word) {
    mfc_getllar(line, word & -128, 0, 0);
    mfc_read_atomic_status();
    return line[word % 128 / 4];
}

static int store_if_reserved(eaddr_t word, unsigned old, unsigned value) {
    (void)old;
    line[word % 128 / 4] = value;
    mfc_putllc(line, word & -128, 0, 0);
    return !(mfc_read_atomic_status() & MFC_PUTLLC_STATUS);
}
#else
static unsigned reserve(eaddr_t word) { return __atomic_load_n((unsigned*)(uintptr_t)word, __ATOMIC_ACQUIRE); }

static int store_if_reserved(eaddr_t word, unsigned old, unsigned value) {
    return __sync_bool_compare_and_swap((unsigned*)(uintptr_t)word, old, value);
}
#endif

// Sets the word to `value` if `condition` holds, both in terms of `old`. Gives the old value.
#define CHANGE(word, condition, value)                                                                                 \
    ({                                                                                                                 \
        unsigned old;                                                                                                  \
        do                                                                                                             \
            old = reserve(word);                                                                                       \
        while ((condition) && !store_if_reserved(word, old, value));                                                   \
        (int)old;                                                                                                      \
    })

int atomic_read(atomic_ea_t counter) { return (int)reserve(counter); }
void atomic_set(atomic_ea_t counter, int value) { CHANGE(counter, 1, value); }
int atomic_add_return(int amount, atomic_ea_t counter) { return CHANGE(counter, 1, old + amount); }
int atomic_sub_return(int amount, atomic_ea_t counter) { return CHANGE(counter, 1, old - amount); }
int atomic_inc_return(atomic_ea_t counter) { return atomic_add_return(1, counter); }
int atomic_dec_return(atomic_ea_t counter) { return atomic_add_return(-1, counter); }
void atomic_add(int amount, atomic_ea_t counter) { atomic_add_return(amount, counter); }
void atomic_sub(int amount, atomic_ea_t counter) { atomic_sub_return(amount, counter); }
void atomic_inc(atomic_ea_t counter) { atomic_add_return(1, counter); }
void atomic_dec(atomic_ea_t counter) { atomic_add_return(-1, counter); }
int atomic_sub_and_test(int amount, atomic_ea_t counter) { return atomic_sub_return(amount, counter) == amount; }
int atomic_dec_and_test(atomic_ea_t counter) { return atomic_sub_and_test(1, counter); }
int atomic_dec_if_positive(atomic_ea_t counter) { return CHANGE(counter, (int)old > 0, old - 1) - 1; }

// A lock holds the number of its readers, or -1 for a writer.
void rwlock_init(eaddr_t lock) { atomic_set(lock, 0); }
int read_trylock(eaddr_t lock) { return CHANGE(lock, (int)old >= 0, old + 1) >= 0; }
int write_trylock(eaddr_t lock) { return CHANGE(lock, old == 0, -1) == 0; }
void read_unlock(eaddr_t lock) { atomic_dec(lock); }
void write_unlock(eaddr_t lock) { atomic_set(lock, 0); }
void read_lock(eaddr_t lock) {
    while (!read_trylock(lock)) {
    }
}
void write_lock(eaddr_t lock) {
    while (!write_trylock(lock)) {
    }
}

void mutex_init(mutex_ea_t mutex) { rwlock_init(mutex); }
void mutex_lock(mutex_ea_t mutex) { write_lock(mutex); }
int mutex_trylock(mutex_ea_t mutex) { return write_trylock(mutex); }
void mutex_unlock(mutex_ea_t mutex) { write_unlock(mutex); }

// A waiter takes a ticket from the high half, and the low half counts the tickets that have been called.
void cond_init(cond_ea_t condition) { atomic_set(condition, 0); }
void cond_signal(cond_ea_t condition) {
    CHANGE(condition, old >> 16 != (old & 0xffff), (old & ~0xffffU) | ((old + 1) & 0xffff));
}
void cond_broadcast(cond_ea_t condition) { CHANGE(condition, 1, (old >> 16) * 0x10001); }
void cond_wait(cond_ea_t condition, mutex_ea_t mutex) {
    const unsigned ticket = (unsigned)atomic_add_return(0x10000, condition) >> 16;
    mutex_unlock(mutex);
    while ((int16_t)(reserve(condition) - ticket) <= 0) {
    }
    mutex_lock(mutex);
}

// It counts the waiters that may pass, or is negative once all may.
void init_completion(completion_ea_t completion) { atomic_set(completion, 0); }
void complete(completion_ea_t completion) { CHANGE(completion, (int)old >= 0, old + 1); }
void complete_all(completion_ea_t completion) { atomic_set(completion, -1); }
void wait_for_completion(completion_ea_t completion) {
    while (CHANGE(completion, (int)old > 0, old - 1) == 0) {
    }
}
