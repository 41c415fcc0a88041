/* Atomic counters, locks and conditions that PPE threads and SPEs share. Link with -lsync.
 *
 * Each object is an aligned word of main memory, named by its address. */
#ifndef _LIBSYNC_H_
#define _LIBSYNC_H_

#ifdef __cplusplus
extern "C" {
#endif

typedef unsigned long long eaddr_t;
typedef eaddr_t atomic_ea_t, mutex_ea_t, cond_ea_t, completion_ea_t;

int atomic_read(atomic_ea_t __counter);
void atomic_set(atomic_ea_t __counter, int __value);
void atomic_add(int __amount, atomic_ea_t __counter), atomic_sub(int __amount, atomic_ea_t __counter);
void atomic_inc(atomic_ea_t __counter), atomic_dec(atomic_ea_t __counter);
/* These return the value from before the change. */
int atomic_add_return(int __amount, atomic_ea_t __counter), atomic_sub_return(int __amount, atomic_ea_t __counter);
int atomic_inc_return(atomic_ea_t __counter), atomic_dec_return(atomic_ea_t __counter);
/* These say whether the counter has become 0. */
int atomic_sub_and_test(int __amount, atomic_ea_t __counter), atomic_dec_and_test(atomic_ea_t __counter);
/* Returns the value less one, and stores that unless it is negative. */
int atomic_dec_if_positive(atomic_ea_t __counter);

/* A `trylock` returns 1 if it has taken the lock. */
void mutex_init(mutex_ea_t __mutex), mutex_lock(mutex_ea_t __mutex), mutex_unlock(mutex_ea_t __mutex);
int mutex_trylock(mutex_ea_t __mutex);

void rwlock_init(eaddr_t __lock);
void read_lock(eaddr_t __lock), read_unlock(eaddr_t __lock), write_lock(eaddr_t __lock), write_unlock(eaddr_t __lock);
int read_trylock(eaddr_t __lock), write_trylock(eaddr_t __lock);

void cond_init(cond_ea_t __condition), cond_signal(cond_ea_t __condition), cond_broadcast(cond_ea_t __condition);
void cond_wait(cond_ea_t __condition, mutex_ea_t __mutex);

void init_completion(completion_ea_t __completion), wait_for_completion(completion_ea_t __completion);
void complete(completion_ea_t __completion), complete_all(completion_ea_t __completion);

#ifdef __cplusplus
}
#endif

#endif
