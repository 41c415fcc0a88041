#include "check.h"

#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>

static volatile int copied, finished, announced;

static int status_of(pid_t child) {
    int status = -1;
    CHECK(waitpid(child, &status, 0) == child);
    return status;
}

static void* spin(void* argument) {
    while (!finished) {
    }
    return argument;
}

static void announce(int number) { announced = number; }

static void check_fork(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, spin, NULL);
    sem_t* shared = mmap(NULL, sizeof(sem_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    sem_init(shared, 1, 0);
    const pid_t parent = getpid(), child = fork();
    if (child == 0) {
        copied = 1;
        usleep(2000);
        sem_post(shared);
        _exit(getppid() == parent && gettid() == getpid() ? 7 : 1);
    }
    CHECK(sem_wait(shared) == 0 && status_of(child) == W_EXITCODE(7, 0) && !copied);
    finished = 1;
    pthread_join(thread, NULL);
}

static void check_deaths(void) {
    signal(SIGCHLD, announce);
    pid_t child = fork();
    if (child == 0)
        pause();
    CHECK(kill(child, SIGTERM) == 0 && status_of(child) == SIGTERM);
    while (announced != SIGCHLD)
        usleep(100);
    if ((child = fork()) == 0)
        raise(SIGUSR1);
    siginfo_t info;
    CHECK(waitid(P_PID, child, &info, WEXITED) == 0 && info.si_code == CLD_KILLED && info.si_status == SIGUSR1);
    FAILS(wait(NULL), ECHILD);
}

static void check_exec(void) {
    FAILS(execl("missing", "missing", NULL), ENOENT);
    CHECK(dup2(1, 30) == 30 && dup3(1, 31, O_CLOEXEC) == 31);
    const pid_t child = fork();
    if (child == 0)
        execle("/proc/self/exe", "again", "x", NULL, (char*[]){"STATUS=9", NULL});
    CHECK(status_of(child) == W_EXITCODE(9, 0));
    CHECK(system("exit 3") == W_EXITCODE(3, 0));
    char line[16] = "";
    FILE* shell = popen("echo hello", "r");
    CHECK(fgets(line, sizeof line, shell) && !strcmp(line, "hello\n") && pclose(shell) == 0);
}

int main(int argc, char** argv) {
    if (argc == 2 && !strcmp(argv[0], "again")) {
        CHECK(fcntl(30, F_GETFD) == 0 && fcntl(31, F_GETFD) == -1);
        return atoi(getenv("STATUS"));
    }
    check_fork();
    check_deaths();
    check_exec();
    return 0;
}
