/* The fork server: a library that LD_PRELOAD puts into an ordinary, dynamically linked program.
 * It stops the program once the system's libraries are set up and before the program's own
 * constructors, and clones it for each request. With FOR_PYTHON it waits for the interpreter to
 * warm up instead, and serves from inside the first call of `fork`, which server.py makes.
 *
 * A request is one packet on CHANNEL: a cpu_set_t, then the working folder and every argument, each
 * ending in NUL, with the three standard streams attached. The reply is the clone's pid, or a
 * negative errno.
 *
 * The program may define `read`, `wait` or `memset` as anything it likes, so this file makes its
 * own system calls.
 *
 * Binding every symbol ahead (LD_BIND_NOW) would make C++ clones a tenth quicker. It is not done,
 * because binding on first use leaves traces on the stack, and a clone must have the same ones. */

#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#if !defined(__x86_64__) || defined(__ILP32__) || !defined(__GLIBC__)
#error "the fork server is written for glibc on x86-64"
#endif

/* The descriptors that the server is started with, after the standard three. It has a Landlock
 * ruleset only in the sandbox. */
enum { CHANNEL = 3, THIS_LIBRARY = 4, RULESET = 5 };
/* Older headers lack this number. */
enum { LANDLOCK_RESTRICT_SELF = 446 };
enum { CLONES_PER_POISON = 16 };

static char packet[1 << 16];
static char *packet_end;

static inline long call(long number, long a, long b, long c, long d) {
    register long fourth __asm__("r10") = d;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(fourth)
                     : "rcx", "r11", "memory");
    return number;
}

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

/* After a plain start, the top of the stack holds the dynamic linker's leftovers, and a clone's
 * would not be quite the same. So it is filled with a large positive number for some clones, and a
 * large negative one for others. A program that reads an unset local then fails here, and is judged
 * by plain starts instead. */
static inline __attribute__((always_inline)) void poison_stack(unsigned clones) {
#ifndef FOR_PYTHON
    if (clones % CLONES_PER_POISON == 0)
        __asm__ volatile("lea -32896(%%rsp), %%rdi; mov $32768, %%ecx; rep stosb"
                         :
                         : "a"(clones / CLONES_PER_POISON % 2 ? 0xa5 : 0x5a)
                         : "rdi", "rcx", "memory");
#endif
    (void)clones;
}

/* Returns only in a clone, with the first of its arguments. */
static inline __attribute__((always_inline)) char *serve(void) {
    /* A clone must update glibc's copy of its thread id and register its robust futexes again,
     * as glibc's own fork would. */
    long tid_address = 0, futexes = 0, futexes_size = 0;
    if (call(SYS_prctl, PR_GET_TID_ADDRESS, (long)&tid_address, 0, 0) < 0 || !tid_address)
        call(SYS_exit_group, 1, 0, 0, 0);
    call(SYS_get_robust_list, 0, (long)&futexes, (long)&futexes_size, 0);
    int is_contained = call(SYS_fcntl, RULESET, F_GETFD, 0, 0) >= 0;

    for (unsigned clones = 0;; clones++) {
        int streams[3];
        poison_stack(clones);
        receive(streams);
        /* CLONE_PARENT makes the launcher the parent: it limits, measures and ends the clone just
         * as it does a program that it started itself. */
        long flags = CLONE_PARENT | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | SIGCHLD;
        int pid = (int)call(SYS_clone, flags, 0, 0, tid_address);
        if (pid != 0)
            call(SYS_write, CHANNEL, (long)&pid, sizeof pid, 0);
        for (int i = 0; i < 3; i++) {
            if (pid == 0)
                call(SYS_dup2, streams[i], i, 0, 0);
            call(SYS_close, streams[i], 0, 0, 0);
        }
        if (pid == 0)
            break;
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

/* Hides the server from the program and from whatever that starts. LD_PRELOAD is last. */
static void remove_traces(char **envp) {
    while (envp[1])
        envp++;
    *envp = 0;
    call(SYS_close, THIS_LIBRARY, 0, 0, 0);
}

#ifdef FOR_PYTHON

__attribute__((constructor)) static void start(int argc, char **argv, char **envp) {
    (void)argc, (void)argv;
    remove_traces(envp);
}

extern int __fork(void);

/* A clone finds its arguments in a pipe, on the lowest free descriptor, which is 3. */
int fork(void) {
    if (packet_end)
        return __fork();
    char *arguments = serve();
    int ends[2] = {-1, -1};
    call(SYS_pipe2, (long)ends, 0, 0, 0);
    call(SYS_write, ends[1], (long)arguments, packet_end - arguments, 0);
    call(SYS_close, ends[1], 0, 0, 0);
    return 0;
}

#else

/* The constructor and destructor of `std::ios_base::Init`. They are null in a C program. */
extern void open_iostreams(void *) __asm__("_ZNSt8ios_base4InitC1Ev") __attribute__((weak));
extern void flush_iostreams(void *) __asm__("_ZNSt8ios_base4InitD1Ev") __attribute__((weak));

/* The server was started with as many arguments as each of its requests has. */
__attribute__((constructor)) static void start(int argc, char **argv, char **envp) {
    remove_traces(envp);
    /* Setting up `std::cin` and its kin is the library's work, and the same in every clone. */
    if (open_iostreams && flush_iostreams) {
        char object;
        open_iostreams(&object);
        flush_iostreams(&object);
    }
    char *word = serve();
    for (int i = 0; i < argc; i++, word = next_word(word))
        argv[i] = word;
}

#endif
