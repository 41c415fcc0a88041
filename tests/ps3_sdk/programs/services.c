// Files, memory, time, counters and calls by number.
#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <sys/atomic.h>
#include <sys/file.h>
#include <sys/heap.h>
#include <sys/lv2errno.h>
#include <sys/memory.h>
#include <sys/systime.h>
#include <sys/tty.h>

static void check_files(void) {
    s32 file = 0;
    u64 done = 0;
    assert(sysLv2FsOpen("/app_home/note", SYS_O_WRONLY | SYS_O_CREAT, &file, 0644, NULL, 0) == 0);
    assert(sysFsWrite(file, "hello", 5, &done) == 0 && done == 5 && sysLv2FsClose(file) == 0);
    sysFSStat status;
    struct stat same;
    assert(sysFsStat("/app_home/note", &status) == 0 && stat("/app_home/note", &same) == 0);
    assert(sizeof status == 52 && status.st_size == 5 && S_ISREG(status.st_mode) && status.st_mtime == same.st_mtime);
    assert(sysFsUnlink("/app_home/note") == 0 && lv2errno(sysFsUnlink("/app_home/note")) == -1 && errno == ENOENT);
}

static void check_heap(void) {
    sys_mem_addr_t memory = 0;
    assert(sysMemoryAllocate(1 << 16, SYS_MEMORY_PAGE_SIZE_64K, &memory) == 0);
    heap_cntrl heap;
    const uintptr_t room = heapInit(&heap, (char*)(u64)memory + 1, 60000);
    char* blocks[20];
    for (int i = 0; i < 20; ++i) {
        blocks[i] = heapAllocateAligned(&heap, 100 + i, 1 << i % 10);
        assert(blocks[i] && (u64)blocks[i] % (1 << i % 10) == 0);
        memset(blocks[i], i, 100 + i);
    }
    assert(!heapAllocate(&heap, room - 16) && !heapAllocate(&heap, -1) && !heapFree(&heap, &heap));
    for (int step = 0; step < 20; ++step) {
        const int i = step * 7 % 20;
        assert(blocks[i][0] == i && blocks[i][99 + i] == i && heapFree(&heap, blocks[i]) &&
               !heapFree(&heap, blocks[i]));
    }
    assert(heapAllocate(&heap, room - 16) && sysMemoryFree(memory) == 0);
}

static void check_counters(void) {
    atomic_t small = {1};
    assert(sysAtomicDecIfPositive(&small) == 0);
    assert(sysAtomicDecIfPositive(&small) == ~0U && !sysAtomicIncNotZero(&small));
    assert(sysAtomicCompareAndSwap(&small, 0, 5) == 0 && sysAtomicSwap(&small, 2) == 5 &&
           sysAtomicSubAndTest(2, &small));
    atomic64_t large = {0xffffffff};
    assert(sysAtomic64IncReturn(&large) == 1ULL << 32 && sysAtomic64AddUnless(&large, 1, 0));
}

LV2_SYSCALL write_by_number(const char* text) {
    u32 done = 0;
    lv2syscall4(403, 0, text, strlen(text), &done);
    return_to_user_prog(s32);
}

int main(void) {
    check_files();
    check_heap();
    check_counters();
    const s64 before = sysGetSystemTime();
    assert(sysUsleep(2000) == 0 && sysGetSystemTime() - before >= 2000);
    printf("%lu\n", sysGetTimebaseFrequency());
    u32 done = 0;
    assert(sysTtyWrite(0, "by name\n", 8, &done) == 0 && done == 8);
    return write_by_number("by number\n");
}
