// Formats, streams, descriptors and time, which all go to the host.
#include "check.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static int formats_as(const char* wanted, const char* format, ...) {
    char text[80];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return length == (int)strlen(wanted) && strcmp(text, wanted) == 0;
}

static void formats(void) {
    CHECK(formats_as("  -5|x|1.50|ffffffffff|3", "%4d|%c|%.2f|%" PRIx64 "|%zu", -5, 'x', 1.5F, 0xffffffffffULL,
                     sizeof "ab"));

    // More arguments than there are registers for.
#define TEN(x) x, x, x, x, x, x, x, x, x, x
#define TEN_TIMES(x) x x x x x x x x x x
    char text[120];
    CHECK(sprintf(text, TEN_TIMES("%d%d%d%d%d%d%d%d") "%s", TEN(1), TEN(2), TEN(3), TEN(4), TEN(5), TEN(6), TEN(7),
                  TEN(8), "end") == 83);
    CHECK(strcmp(text + 68, "778888888888end") == 0);

    short number;
    double real;
    CHECK(sscanf("12 2.5 word", "%hd %lf %9s", &number, &real, text) == 3);
    CHECK(number == 12 && real == 2.5 && strcmp(text, "word") == 0);
}

static void streams(void) {
    FILE* file = fopen("text", "w+");
    CHECK(file && fprintf(file, "line %d\n", 1) == 7 && fwrite("rest", 1, 4, file) == 4 && ftell(file) == 11);
    char text[16] = "";
    CHECK(fseek(file, 0, SEEK_SET) == 0 && fgets(text, sizeof text, file) && strcmp(text, "line 1\n") == 0);
    CHECK(fgetc(file) == 'r' && ungetc('b', file) == 'b' && fread(text, 1, 9, file) == 4 && feof(file));
    CHECK(memcmp(text, "best", 4) == 0 && fclose(file) == 0);
    CHECK(!fopen("absent", "r") && errno == ENOENT);
    CHECK(strchr(tmpnam(NULL), '/'));
}

static void descriptors(void) {
    CHECK(mkdir("folder", 0700) == 0 && rename("text", "folder/text") == 0);
    const int file = open("folder/text", O_WRONLY | O_APPEND);
    struct stat status;
    CHECK(file > 2 && write(file, "!", 1) == 1 && fstat(file, &status) == 0 && close(file) == 0);
    CHECK(status.st_size == 12 && S_ISREG(status.st_mode));

    DIR* folder = opendir("folder");
    CHECK(folder);
    int found = 0;
    for (const struct dirent* entry; (entry = readdir(folder));)
        found += strcmp(entry->d_name, "text") == 0;
    CHECK(found == 1 && closedir(folder) == 0 && unlink("folder/text") == 0 && rmdir("folder") == 0);
}

static void times(void) {
    struct timeval now;
    CHECK(gettimeofday(&now, NULL) == 0 && now.tv_sec > 1700000000 && time(NULL) - now.tv_sec < 60);
    const time_t billion = 1000000000;
    char text[32];
    CHECK(strftime(text, sizeof text, "%F %T", gmtime(&billion)) && strcmp(text, "2001-09-09 01:46:40") == 0);
}

int main(void) {
    formats();
    streams();
    descriptors();
    times();
    puts("passed");
}
