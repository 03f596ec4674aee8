/* The loop of a fork server, which clones the program that it is inside for each request.
 *
 * A request is one packet on CHANNEL: a cpu_set_t, then the working folder and every argument, each
 * ending in NUL, with the three standard streams attached. The reply is the clone's pid, or a
 * negative errno. */

#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include "../system_call.h"

#ifndef __GLIBC__
#error "the fork server is written for glibc"
#endif

/* The descriptors that the server is started with, after the standard three. It has a Landlock
 * ruleset only in the sandbox. */
enum { OWN_CODE = 4, CHANNEL = 5, RULESET = 6 };
/* Older headers lack this number. */
enum { LANDLOCK_RESTRICT_SELF = 446 };

static char packet[1 << 16];
static char *packet_end;

static char *next_word(char *word) {
    while (*word++) {
    }
    return word;
}

/* Waits for a request, and gives its streams. When the launcher has gone, so does the server. */
static void receive(int streams[3]) {
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(3 * sizeof(int))];
    } control;
    struct iovec data = {packet, sizeof packet};
    struct msghdr message = {0, 0, &data, 1, &control, sizeof control, 0};
    long length = call(SYS_recvmsg, CHANNEL, (long)&message, 0, 0);
    if (length <= 0 || message.msg_controllen != sizeof control || message.msg_flags != 0)
        call(SYS_exit_group, 0, 0, 0, 0);
    packet_end = packet + length;
    for (int i = 0; i < 3; i++)
        streams[i] = ((int *)CMSG_DATA(&control.header))[i];
}

/* CLONE_PARENT makes the launcher the parent: it limits, measures and ends the clone just as it
 * does a program that it started itself. */
static int clone_as_sibling(long tid_address) {
    long flags = CLONE_PARENT | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | SIGCHLD;
    /* That address is the fourth argument on x86-64 and the fifth on AArch64. The other is unused. */
    return (int)call6(SYS_clone, flags, 0, 0, tid_address, tid_address, 0);
}

/* Returns only in a clone, with the first of its arguments. */
static char *serve(void) {
    /* A clone must update glibc's copy of its thread id and register its robust futexes again,
     * as glibc's own fork would. */
    long tid_address = 0, futexes = 0, futexes_size = 0;
    if (call(SYS_prctl, PR_GET_TID_ADDRESS, (long)&tid_address, 0, 0) < 0 || !tid_address)
        call(SYS_exit_group, 1, 0, 0, 0);
    call(SYS_get_robust_list, 0, (long)&futexes, (long)&futexes_size, 0);
    int is_contained = call(SYS_fcntl, RULESET, F_GETFD, 0, 0) >= 0;

    for (int pid = -1; pid != 0;) {
        int streams[3];
        receive(streams);
        pid = clone_as_sibling(tid_address);
        /* A clone announces itself. If its server died before doing so, the launcher would start the
         * program a second time on the same streams. */
        if (pid <= 0) {
            int reply = pid < 0 ? pid : (int)call(SYS_getpid, 0, 0, 0, 0);
            call(SYS_write, CHANNEL, (long)&reply, sizeof reply, 0);
        }
        for (int i = 0; i < 3; i++) {
            if (pid == 0)
                call(SYS_dup3, streams[i], i, 0, 0);
            call(SYS_close, streams[i], 0, 0, 0);
        }
    }

    char *folder = packet + sizeof(cpu_set_t);
    call(SYS_close, CHANNEL, 0, 0, 0);
    /* In a Landlock domain of its own, a clone can't signal or trace its server. */
    if (is_contained) {
        if (call(LANDLOCK_RESTRICT_SELF, RULESET, 0, 0, 0) < 0)
            call(SYS_exit_group, 126, 0, 0, 0);
        call(SYS_close, RULESET, 0, 0, 0);
    }
    call(SYS_setpgid, 0, 0, 0, 0);
    call(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL, 0, 0);
    call(SYS_set_robust_list, futexes, futexes_size, 0, 0);
    call(SYS_sched_setaffinity, 0, sizeof(cpu_set_t), (long)packet, 0);
    call(SYS_chdir, (long)folder, 0, 0, 0);
    return next_word(folder);
}
