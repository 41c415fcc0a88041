// Memory, files, liblv2's C functions, and what Cellar lacks.
#include "console.h"

enum { mebibyte = 1 << 20, small_pages = 0x200, large_pages = 0x400, read_write = 0x40000 };

CHECK(memory) {
    u32 sizes[2] = {0}, address = 0, container = 0;
    EXPECT(SYS(348, 0x10000, large_pages, &address), EALIGN);
    EXPECT(SYS(348, 300 * mebibyte, large_pages, &address), ENOMEM);
    for (int n = 0; n < 4; ++n) {
        OK(SYS(348, 200 * mebibyte, large_pages, &address));
        EXPECT((*(volatile u32*)(u64)address)++, 0);
        OK(SYS(352, sizes));
        EXPECT(sizes[0] - sizes[1], 200 * mebibyte);
        OK(SYS(349, address));
    }
    EXPECT(SYS(349, address), EINVAL);
    OK(SYS(341, &container, mebibyte));
    OK(SYS(350, mebibyte, container, small_pages, &address));
    EXPECT(SYS(350, 0x10000, container, small_pages, sizes), ENOMEM);
    EXPECT(SYS(342, container), EBUSY);
    OK(SYS(349, address));
    OK(SYS(342, container));
}

CHECK(mapper) {
    u32 area = 0, id = 0, second = 0, removed = 0;
    OK(SYS(330, 0x10000000, small_pages, 0, &area));
    OK(LIB(sys_mmapper_allocate_memory, 0x20000, small_pages, &id));
    OK(LIB(sys_mmapper_map_memory, area, id, read_write));
    EXPECT(LIB(sys_mmapper_map_memory, area + 0x10000, id, read_write), EBUSY);
    OK(SYS(337, area, id, read_write, &second));
    *(volatile u32*)(u64)area = 42;
    EXPECT(*(volatile u32*)(u64)second, 42);
    EXPECT(LIB(sys_mmapper_free_memory, id), EBUSY);
    EXPECT(SYS(331, area), EBUSY);
    OK(LIB(sys_mmapper_unmap_memory, area, &removed));
    OK(LIB(sys_mmapper_unmap_memory, second, &removed));
    EXPECT(removed, id);
    OK(LIB(sys_mmapper_free_memory, id));
    OK(SYS(331, area));
}

CHECK(library) {
    static char text[32] __attribute__((aligned(16)));
    EXPECT(LIB(_sys_snprintf, text, 12, "%d %s %.1f %llx", -3, "ab", 0x4004000000000000, 1UL << 40), 21);
    EXPECT(LIB(_sys_strcmp, text, "-3 ab 2.5 1"), 0);
    EXPECT(LIB(_sys_strcmp, "a", "b") < 0, 1);
    EXPECT(LIB(_sys_strcat, text, "a!"), text);
    EXPECT(LIB(_sys_strrchr, text, 'a'), text + 11);
    LIB(_sys_memmove, text + 1, text, 4);
    EXPECT(LIB(_sys_memchr, text, '3', 9), text + 2);
    EXPECT(LIB(_sys_memchr, text, '3', 2), 0);

    const u32 heap = LIB(_sys_heap_create_heap, "heap"), block = LIB(_sys_heap_memalign, heap, 4096, 10);
    EXPECT(block && block % 4096 == 0, 1);
    OK(LIB(_sys_heap_delete_heap, heap));
    EXPECT(LIB(_sys_free, block), EINVAL);

    u32 pool = 0;
    OK(LIB(sys_mempool_create, &pool, text, sizeof text, 12, 16));
    EXPECT(LIB(sys_mempool_try_allocate_block, pool) + LIB(sys_mempool_try_allocate_block, pool), 2 * (u64)text + 16);
    EXPECT(LIB(sys_mempool_try_allocate_block, pool), 0);
    OK(LIB(sys_mempool_free_block, pool, text));
    EXPECT(LIB(sys_mempool_try_allocate_block, pool), text);
}

enum { for_update = 2, creating = 0100, exclusively = 0200 };

CHECK(files) {
    u32 file = 0, status[13] = {0};
    u64 size = 0;
    char bytes[258] = {0};
    OK(SYS(811, "/dev_hdd0/new", 0777));
    OK(SYS(801, "/dev_hdd0/new/../new/a", for_update | creating, &file));
    EXPECT(file, 3);
    OK(SYS(803, file, "hello", 5, &size));
    OK(LIB(cellFsReadWithOffset, file, 3, bytes, 9, &size));
    EXPECT(LIB(_sys_strcmp, bytes, "lo") == 0 && size == 2, 1);
    OK(SYS(818, file, -4L, 2, &size));
    EXPECT(size, 1);
    EXPECT(SYS(802, file, 16, 2, &size), EFAULT);
    OK(SYS(809, file, status));
    EXPECT(status[10], 5);
    OK(SYS(804, file));
    EXPECT(SYS(804, file), EBADF);
    EXPECT(SYS(802, 1, bytes, 2, &size), EBADF);
    EXPECT(SYS(801, "/dev_hdd0/new/a", creating | exclusively, &file), EEXIST);
    EXPECT(SYS(801, "/dev_hdd0/new", 0, &file), EISDIR);
    OK(SYS(812, "/dev_hdd0/new/a", "/dev_hdd0/new/kept"));

    int regular = 0;
    OK(SYS(805, "/dev_hdd0/new", &file));
    while (SYS(806, file, bytes, &size) == 0 && size)
        regular += bytes[0] == 2 && bytes[1] == 4 && LIB(_sys_strcmp, bytes + 2, "kept") == 0;
    EXPECT(regular, 1);
    OK(SYS(807, file));
    static u32 rows[4][78];
    OK(SYS(805, "/dev_hdd0/new", &file));
    OK(LIB(cellFsGetDirectoryEntries, file, rows, sizeof rows, status));
    EXPECT(status[0], 3);
    for (int n = 0; n < 3; ++n)
        regular += LIB(_sys_strcmp, (char*)&rows[n][13] + 2, "kept") == 0 && rows[n][10] == 5;
    EXPECT(regular, 2);
    OK(SYS(808, arguments[0], status));
}

/// Each further argument is a path that must lead nowhere.
CHECK(escape) {
    u32 unused[13];
    for (const u64* path = arguments + 2; *path; ++path) {
        EXPECT(SYS(801, *path, for_update | creating, unused), ENOENT);
        EXPECT(SYS(808, *path, unused), ENOENT);
        EXPECT(SYS(814, *path), ENOENT);
    }
}

CHECK(terminal) {
    char line[16];
    u32 size = 0;
    OK(SYS(402, 0, line, sizeof line, &size));
    OK(SYS(403, 0, line, size, &size));
    OK(SYS(403, 1, "oops\n", 5, &size));
    LIB(_sys_printf, "%s %s\n", arguments[0], arguments[2]);
    LIB(sys_process_exit, 7);
}

CHECK(spawning) {
    const u32 words[] = {narrow("terminal"), narrow("again"), 0};
    LIB(sys_game_process_exitspawn, arguments[0], words);
}

CHECK(pad) { LIB(cellPadInit, 7); }
CHECK(nameless) { LIB(nameless); }
CHECK(graphics) { SYS(670); }
CHECK(wild) { LIB(_sys_strcat, 64, "text"); }
