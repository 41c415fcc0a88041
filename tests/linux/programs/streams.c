/* Pipes, terminals and sockets, with a thread at the other end. */
#include "check.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <termios.h>

enum { size = 300000 };
static char sent[size], received[size];

static void* write_all(void* file) {
    CHECK(write((int)(long)file, sent, size) == size && close((int)(long)file) == 0);
    return NULL;
}

static void pass_through(int from, int to) {
    pthread_t writer;
    pthread_create(&writer, NULL, write_all, (void*)(long)from);
    long total = 0;
    for (long got; (got = read(to, received + total, size + 1 - total)) > 0;)
        total += got;
    CHECK(total == size && !memcmp(sent, received, size) && pthread_join(writer, NULL) == 0);
}

static void check_pipes(void) {
    int ends[2], waiting = 0;
    CHECK(pipe(ends) == 0 && dup2(ends[0], 70) == 70);
    struct pollfd files[] = {{ends[0], POLLIN}, {ends[1], POLLOUT}};
    CHECK(poll(files, 1, 2) == 0 && poll(files, 2, -1) == 1 && files[1].revents == POLLOUT);
    fd_set set;
    FD_ZERO(&set);
    FD_SET(70, &set);
    struct timeval time = {0, 2000};
    CHECK(select(71, &set, NULL, NULL, &time) == 0 && !FD_ISSET(70, &set) && time.tv_usec == 0);
    FD_SET(70, &set);
    CHECK(write(ends[1], "ab", 2) == 2 && select(71, &set, NULL, NULL, NULL) == 1 && FD_ISSET(70, &set));
    CHECK(ioctl(ends[0], FIONREAD, &waiting) == 0 && waiting == 2 && read(ends[0], received, 9) == 2);
    CHECK(!isatty(ends[0]));
    pass_through(ends[1], ends[0]);
    CHECK(pipe2(ends, O_NONBLOCK) == 0);
    FAILS(read(ends[0], received, 1), EAGAIN);
}

static void check_terminal(void) {
    const int keyboard = posix_openpt(O_RDWR | O_NOCTTY);
    CHECK(unlockpt(keyboard) == 0);
    const int terminal = open(ptsname(keyboard), O_RDWR | O_NOCTTY);
    struct termios mode, again;
    CHECK(tcgetattr(terminal, &mode) == 0 && mode.c_cc[VEOF] == 4 && mode.c_cc[VSUSP] == 26);
    CHECK((mode.c_lflag & (ICANON | ECHO | TOSTOP)) == (ICANON | ECHO) && mode.c_oflag == (OPOST | ONLCR));
    CHECK((mode.c_cflag & CSIZE) == CS8 && cfgetospeed(&mode) == B38400);
    cfmakeraw(&mode);
    cfsetspeed(&mode, B115200);
    mode.c_cc[VMIN] = 0;
    CHECK(tcsetattr(terminal, TCSANOW, &mode) == 0 && tcgetattr(terminal, &again) == 0);
    CHECK(again.c_lflag == mode.c_lflag && again.c_iflag == mode.c_iflag && cfgetospeed(&again) == B115200);
    CHECK(read(terminal, received, 1) == 0 && write(keyboard, "k", 1) == 1);
    CHECK(poll(&(struct pollfd){terminal, POLLIN}, 1, -1) == 1 && read(terminal, received, 9) == 1);
    struct winsize window = {30, 100};
    CHECK(ioctl(keyboard, TIOCSWINSZ, &window) == 0 && ioctl(terminal, TIOCGWINSZ, &window) == 0 &&
          window.ws_col == 100);
}

static void check_sockets(void) {
    struct sockaddr_un address = {AF_UNIX, "socket"}, named;
    const int listener = socket(AF_UNIX, SOCK_STREAM, 0), client = socket(AF_UNIX, SOCK_STREAM, 0);
    CHECK(bind(listener, (struct sockaddr*)&address, sizeof address) == 0 && listen(listener, 1) == 0);
    CHECK(connect(client, (struct sockaddr*)&address, sizeof address) == 0);
    socklen_t length = sizeof named;
    CHECK(getpeername(client, (struct sockaddr*)&named, &length) == 0 && named.sun_family == AF_UNIX);
    int type = 0, ends[2];
    length = sizeof type;
    CHECK(getsockopt(client, SOL_SOCKET, SO_TYPE, &type, &length) == 0 && type == SOCK_STREAM);
    pass_through(client, accept(listener, NULL, NULL));

    CHECK(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) == 0 && send(ends[0], sent, 9000, 0) == 9000);
    struct msghdr message = {.msg_iov = &(struct iovec){received, 8000}, .msg_iovlen = 1};
    CHECK(recvmsg(ends[1], &message, 0) == 8000 && message.msg_flags == MSG_TRUNC);
    FAILS(recv(ends[1], received, 1, MSG_DONTWAIT), EAGAIN);
}

int main(void) {
    for (int n = 0; n < size; ++n)
        sent[n] = (char)(n % 251);
    check_pipes();
    check_terminal();
    check_sockets();
    return 0;
}
