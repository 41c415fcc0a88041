/* lv2's file calls, beside what glibc has under this header's name. */
#pragma once

#include_next <sys/file.h>

#include <lv2/sysfs.h>
#include <ppu-lv2.h>

__LV2_CALL(FS_OPEN, sysLv2FsOpen, const char* path, s32 flags, s32* file, u32 mode, const void* extra, u64 extra_size);
__LV2_CALL(FS_CLOSE, sysLv2FsClose, s32 file);
__LV2_CALL(FS_READ, sysLv2FsRead, s32 file, void* bytes, u64 size, u64* done);
__LV2_CALL(FS_WRITE, sysLv2FsWrite, s32 file, const void* bytes, u64 size, u64* done);
__LV2_CALL(FS_LSEEK, sysLv2FsLSeek64, s32 file, u64 offset, s32 whence, u64* position);
__LV2_CALL(FS_FSYNC, sysLv2FsFsync, s32 file);
__LV2_CALL(FS_STAT, sysLv2FsStat, const char* path, sysFSStat* status);
__LV2_CALL(FS_FSTAT, sysLv2FsFStat, s32 file, sysFSStat* status);
__LV2_CALL(FS_TRUNCATE, sysLv2FsTruncate, const char* path, u64 size);
__LV2_CALL(FS_FTRUNCATE, sysLv2FsFtruncate, s32 file, u64 size);
__LV2_CALL(FS_CHMOD, sysLv2FsChmod, const char* path, s32 mode);
__LV2_CALL(FS_UTIME, sysLv2FsUtime, const char* path, const sysFSUtimbuf* times);
__LV2_CALL(FS_LINK, sysLv2FsLink, const char* from, const char* to);
__LV2_CALL(FS_RENAME, sysLv2FsRename, const char* from, const char* to);
__LV2_CALL(FS_UNLINK, sysLv2FsUnlink, const char* path);
__LV2_CALL(FS_MKDIR, sysLv2FsMkdir, const char* path, s32 mode);
__LV2_CALL(FS_RMDIR, sysLv2FsRmdir, const char* path);
__LV2_CALL(FS_OPENDIR, sysLv2FsOpenDir, const char* path, s32* folder);
__LV2_CALL(FS_READDIR, sysLv2FsReadDir, s32 folder, sysFSDirent* entry, u64* done);
__LV2_CALL(FS_CLOSEDIR, sysLv2FsCloseDir, s32 folder);
