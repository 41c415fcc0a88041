/* The firmware's file functions. */
#pragma once

#include <lv2/_calls.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define SYS_O_RDONLY 0
#define SYS_O_WRONLY 1
#define SYS_O_RDWR 2
#define SYS_O_ACCMODE 3
#define SYS_O_CREAT 0100
#define SYS_O_EXCL 0200
#define SYS_O_TRUNC 01000
#define SYS_O_APPEND 02000
#define SYS_O_MSELF 010000
#define SYS_FS_IO_BUFFER_PAGE_SIZE_64KB 2
#define SYS_FS_IO_BUFFER_PAGE_SIZE_1MB 4

typedef struct __attribute__((packed)) _sys_fs_stat {
    s32 st_mode, st_uid, st_gid;
#ifdef st_atime
    /* glibc makes st_atime a macro for st_atim.tv_sec. */
    struct {
        time_t tv_sec;
    } st_atim, st_mtim, st_ctim;
#else
    time_t st_atime, st_mtime, st_ctime;
#endif
    u64 st_size, st_blksize;
} sysFSStat;

typedef struct _sys_fs_dirent {
    u8 d_type, d_namlen;
    char d_name[256];
} sysFSDirent;

typedef struct _sys_fs_directory_entry {
    sysFSStat attribute;
    sysFSDirent entry_name;
} sysFSDirectoryEntry;

typedef struct _sys_fs_utime {
    time_t actime, modtime;
} sysFSUtimbuf;

typedef struct _sys_fs_aio {
    s32 fd;
    u64 offset;
    u32 buffer_addr;
    u64 size, usrdata;
} sysFSAio;
typedef void (*sysFsAioCallback)(sysFSAio* request, s32 error, s32 id, u64 size);

__LV2_FIRMWARE(0x718bf5f8, s32, sysFsOpen, const char* path, s32 flags, s32* file, const void* extra, u64 extra_size);
__LV2_FIRMWARE(0x2cb51f0d, s32, sysFsClose, s32 file);
__LV2_FIRMWARE(0x4d5ff8e2, s32, sysFsRead, s32 file, void* bytes, u64 size, u64* done);
__LV2_FIRMWARE(0xecdcf2ab, s32, sysFsWrite, s32 file, const void* bytes, u64 size, u64* done);
__LV2_FIRMWARE(0xa397d042, s32, sysFsLseek, s32 file, s64 offset, s32 whence, u64* position);
__LV2_FIRMWARE(0x7de6dced, s32, sysFsStat, const char* path, sysFSStat* status);
__LV2_FIRMWARE(0xef3efa34, s32, sysFsFstat, s32 file, sysFSStat* status);
__LV2_FIRMWARE(0x99406d0b, s32, sysFsChmod, const char* path, s32 mode);
__LV2_FIRMWARE(0xba901fe6, s32, sysFsMkdir, const char* path, s32 mode);
__LV2_FIRMWARE(0x2796fdf3, s32, sysFsRmdir, const char* path);
__LV2_FIRMWARE(0x7f4677a8, s32, sysFsUnlink, const char* path);
__LV2_FIRMWARE(0x06e681ed, s32, sysFsAccess, const char* path, s32 mode);
__LV2_FIRMWARE(0xbef554a4, s32, sysFsUtime, const char* path, const sysFSUtimbuf* times);
__LV2_FIRMWARE(0x3f61245c, s32, sysFsOpendir, const char* path, s32* folder);
__LV2_FIRMWARE(0xff42dcc3, s32, sysFsClosedir, s32 folder);
__LV2_FIRMWARE(0x5c74903d, s32, sysFsReaddir, s32 folder, sysFSDirent* entry, u64* done);
__LV2_FIRMWARE(0x9b882495, s32, sysFsGetDirectoryEntries, s32 folder, sysFSDirectoryEntry* entries, u32 size,
               u32* count);
__LV2_FIRMWARE(0xaa3b4bcd, s32, sysFsGetFreeSize, const char* path, u32* block_size, u64* blocks);
__LV2_FIRMWARE(0x3140f6e1, s32, sysFsSetIoBuffer, s32 file, size_t size, s32 page_type, sys_mem_container_t container);
__LV2_FIRMWARE(0x02671310, s32, sysFsSetDefaultContainer, sys_mem_container_t container, size_t size);
__LV2_FIRMWARE(0x75f16dc5, s32, sysFsSetIoBufferFromDefaultContainer, s32 file, size_t size, s32 page_type);
__LV2_FIRMWARE(0xdb869f20, s32, sysFsAioInit, const char* path);
__LV2_FIRMWARE(0x9f951810, s32, sysFsAioFinish, const char* path);
__LV2_FIRMWARE(0x7f13fc8c, s32, sysFsAioCancel, s32 id);
__LV2_FIRMWARE(0xc1c507e7, s32, sysFsAioRead, sysFSAio* request, s32* id, sysFsAioCallback callback);
__LV2_FIRMWARE(0x4cef342e, s32, sysFsAioWrite, sysFSAio* request, s32* id, sysFsAioCallback callback);
