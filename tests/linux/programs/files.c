#include "check.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/uio.h>

static void check_data(void) {
    char a[4] = "", b[8] = "";
    const int file = open("data", O_CREAT | O_RDWR | O_LARGEFILE, 0640);
    CHECK(writev(file, (struct iovec[]){{"abc", 3}, {"defgh", 5}}, 2) == 8 && lseek(file, 1, SEEK_SET) == 1);
    CHECK(readv(file, (struct iovec[]){{a, 3}, {b, 7}}, 2) == 7 && !strcmp(a, "bcd") && !strcmp(b, "efgh"));
    const off64_t far = 5LL << 30;
    CHECK(pwrite64(file, "xyz", 3, far) == 3 && lseek64(file, 0, SEEK_END) == far + 3);
    CHECK(preadv64(file, &(struct iovec){a, 3}, 1, far) == 3 && !strcmp(a, "xyz"));
    CHECK(ftruncate64(file, far + 1) == 0 && pread64(file, a, 3, far) == 1);
    CHECK(ftruncate(file, 8) == 0 && lseek(file, 0, SEEK_SET) == 0);
    FAILS(read(file, WILD, 4), EFAULT);
    FAILS(write(file, WILD, 4), EFAULT);
    FAILS(read(file, (void*)"constant", 4), EFAULT);
    FAILS(open(WILD, O_RDONLY), EFAULT);
    FAILS(read(99, a, 1), EBADF);

    CHECK(fcntl(file, F_SETFL, O_APPEND) == 0 &&
          (fcntl(file, F_GETFL) & (O_APPEND | O_ACCMODE)) == (O_APPEND | O_RDWR));
    struct flock64 range = {.l_type = F_WRLCK, .l_start = far, .l_len = 7}, asked = {.l_type = F_RDLCK};
    CHECK(fcntl64(file, F_OFD_SETLKW, &range) == 0);
    CHECK(fcntl64(open("data", O_RDONLY), F_OFD_GETLK, &asked) == 0 && asked.l_start == far && asked.l_len == 7);
    CHECK(flock(file, LOCK_EX) == 0);
    FAILS(flock(open("data", O_RDONLY), LOCK_EX | LOCK_NB), EWOULDBLOCK);
    CHECK(dup2(file, 20) == 20 && close(20) == 0);
}

static void check_status(void) {
    struct stat64 status, raw;
    CHECK(utimensat(AT_FDCWD, "data", (struct timespec[]){{1000, 5}, {2000, 6}}, 0) == 0 && chmod("data", 0604) == 0);
    CHECK(stat64("data", &status) == 0 && status.st_size == 8 && status.st_mode == (S_IFREG | 0604));
    CHECK(status.st_atim.tv_sec == 1000 && status.st_mtim.tv_nsec == 6 && status.st_uid == getuid());
#ifdef SYS_stat64
    CHECK(syscall(SYS_stat64, "data", &raw) == 0);
#else
    CHECK(syscall(SYS_stat, "data", &raw) == 0);
#endif
    CHECK(raw.st_ino == status.st_ino && raw.st_size == 8 && raw.st_nlink == 1 && raw.st_mtim.tv_sec == 2000);
    CHECK(raw.st_blocks == status.st_blocks && raw.st_blksize == status.st_blksize && raw.st_mode == status.st_mode);
    struct statvfs64 system;
    CHECK(statvfs64(".", &system) == 0 && system.f_bsize >= 512 && system.f_namemax == 255);

    char target[8] = "";
    CHECK(symlink("data", "link") == 0 && readlink("link", target, sizeof target) == 4 && !strcmp(target, "data"));
    CHECK(lstat64("link", &status) == 0 && S_ISLNK(status.st_mode));
    FAILS(open("link", O_RDONLY | O_NOFOLLOW), ELOOP);
    FAILS(open("data", O_RDONLY | O_DIRECTORY), ENOTDIR);
}

static void check_folders(void) {
    char name[4096];
    CHECK(mkdir("folder", 0700) == 0 && chdir("folder") == 0 && strstr(getcwd(name, sizeof name), "/folder"));
    for (int n = 1; n <= 200; ++n) {
        sprintf(name, "%d", n);
        close(creat(name, 0600));
    }
    DIR* folder = opendir(".");
    int sum = 0, marked = 0;
    long mark = 0;
    for (struct dirent* entry; (entry = readdir(folder)); sum += atoi(entry->d_name))
        if (!marked && sum > 5000)
            mark = telldir(folder), marked = sum + atoi(entry->d_name);
    CHECK(sum == 200 * 201 / 2);
    seekdir(folder, mark);
    for (struct dirent* entry; (entry = readdir(folder));)
        marked += atoi(entry->d_name);
    CHECK(marked == sum);
    CHECK(rename("1", "one") == 0 && access("one", R_OK) == 0 && unlink("one") == 0);
    FAILS(access("one", F_OK), ENOENT);
    FAILS(rmdir("../folder"), ENOTEMPTY);
}

int main(void) {
    check_data();
    check_status();
    check_folders();
    return 0;
}
