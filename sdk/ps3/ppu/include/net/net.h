/* The network. Cellar has none; glibc declares the sockets. */
#pragma once

#include <arpa/inet.h>
#include <errno.h>
#include <lv2/_calls.h>
#include <netdb.h>
#include <poll.h>
#include <sys/select.h>
#include <unistd.h>

#define net_errno errno

__LV2_ABSENT(s32, netInitialize, void);
__LV2_ABSENT(s32, netDeinitialize, void);
__LV2_ABSENT(s32, netSocket, s32 domain, s32 type, s32 protocol);
__LV2_ABSENT(s32, netBind, s32 socket, const struct sockaddr*, socklen_t);
__LV2_ABSENT(s32, netConnect, s32 socket, const struct sockaddr*, socklen_t);
__LV2_ABSENT(s32, netListen, s32 socket, s32 backlog);
__LV2_ABSENT(s32, netAccept, s32 socket, const struct sockaddr*, socklen_t*);
__LV2_ABSENT(ssize_t, netSend, s32 socket, const void*, size_t, s32 flags);
__LV2_ABSENT(ssize_t, netRecv, s32 socket, void*, size_t, s32 flags);
__LV2_ABSENT(s32, netShutdown, s32 socket, s32 how);
__LV2_ABSENT(s32, netClose, s32 socket);
