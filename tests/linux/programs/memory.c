#include "check.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/shm.h>

enum { page = 4096, both = PROT_READ | PROT_WRITE, zeroes = MAP_PRIVATE | MAP_ANONYMOUS };

static int readable(const void* address) { return access(address, F_OK) == 0 || errno != EFAULT; }

static void check_pages(void) {
    char* block = mmap(NULL, 4 * page, both, zeroes, -1, 0);
    CHECK(munmap(block + page, page) == 0 && readable(block) && !readable(block + page) && readable(block + 2 * page));
    FAILS(mprotect(block, 2 * page, PROT_READ), ENOMEM);
    CHECK(mprotect(block + 2 * page, page, PROT_NONE) == 0 && !readable(block + 2 * page));
    FAILS(munmap(block + 1, page), EINVAL);
    FAILS(mmap(NULL, 0, both, zeroes, -1, 0), EINVAL);
    FAILS(mmap(NULL, -page, both, zeroes, -1, 0), ENOMEM);
    FAILS(mmap(block, page, both, MAP_PRIVATE | MAP_FIXED, 99, 0), EBADF);
    FAILS(mmap(block, page, both, zeroes | MAP_FIXED_NOREPLACE, -1, 0), EEXIST);

    block[0] = 7;
    CHECK(mremap(block, page, 2 * page, 0) == block && block[page] == 0);
    FAILS(mremap(block, 2 * page, 100 * page, 0), ENOMEM);
    char* moved = mremap(block, 2 * page, 100 * page, MREMAP_MAYMOVE);
    CHECK(moved[0] == 7 && moved[99 * page] == 0 && !readable(block));
    CHECK(madvise(moved, page, MADV_DONTNEED) == 0 && moved[0] == 0);

    char* heap = sbrk(3 * page);
    heap[2 * page] = 1;
    CHECK(sbrk(-3 * page) == heap + 3 * page && !readable(heap + 2 * page));
    void* volatile large = malloc(2000U << 20);
    CHECK(large != NULL);
    free(large);
}

static void check_sharing(void) {
    const int file = open("mapped", O_CREAT | O_RDWR, 0600);
    CHECK(pwrite(file, "abc", 4, page) == 4 && pwrite(file, "def", 4, 2 * page) == 4);
    char* shared = mmap(NULL, page, both, MAP_SHARED, file, page);
    char* private = mmap(NULL, page, both, MAP_PRIVATE, file, page);
    private[1] = 'P';
    shared[0] = 'S';
    char text[4];
    CHECK(msync(shared, page, MS_SYNC) == 0 && pread(file, text, 4, page) == 4 && !strcmp(text, "Sbc"));
    shared = mremap(shared, page, 3 * page, MREMAP_MAYMOVE);
    CHECK(!strcmp(shared + page, "def") && !readable(shared + 2 * page));

    const int id = shmget(IPC_PRIVATE, 5000, IPC_CREAT | 0600);
    char *first = shmat(id, NULL, 0), *second = shmat(id, NULL, SHM_RDONLY);
    struct shmid_ds status;
    CHECK(shmctl(id, IPC_RMID, NULL) == 0 && shmctl(id, IPC_STAT, &status) == 0);
    CHECK(status.shm_segsz == 5000 && status.shm_nattch == 2 && status.shm_cpid == getpid());
    first[4999] = 9;
    CHECK(second[4999] == 9 && shmdt(first) == 0 && !readable(first));
}

/* Code at one address is replaced after it has been run often enough to be compiled. */
static void check_replaced_code(void) {
    uint32_t* code = NULL;
    for (uint32_t value = 1; value <= 2; ++value) {
        code = mmap(code, page, both | PROT_EXEC, zeroes | (code ? MAP_FIXED : 0), -1, 0);
        code[0] = 0x38600000 | value; /* li r3,value */
        code[1] = 0x4e800020;         /* blr */
        uint32_t sum = 0;
        for (int n = 0; n < 20000; ++n)
            __asm__ volatile("mtctr %1; bctrl; add %0,%0,3" : "+r"(sum) : "r"(code) : "r3", "ctr", "lr", "memory");
        CHECK(sum == value * 20000);
    }
}

int main(void) {
    check_pages();
    check_sharing();
    check_replaced_code();
    return 0;
}
