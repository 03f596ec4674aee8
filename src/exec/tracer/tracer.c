/* Linked into a C or C++ program that was compiled with -fsanitize-coverage, which makes each of
 * its blocks and comparisons call a function here. mod.rs describes the orders and the record. */

#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/time.h>

#include "../system_call.h"

enum { ENDED, OVER_WORK };
enum { PAIRS_PER_PLACE = 8, MAX_PAIRS = 4096, SIGNAL_STACK_BYTES = 1 << 16 };
#define END_OF_RECORD 0x65636172746a66ff

/* The number of the edit that a build of many edits is to run with. */
unsigned flipjudge_edit;

/* The linker puts these at the start of the executable and at the end of its code. */
extern char __executable_start[], __etext[];

/* A place is the address that a callback returns to, from the start of the executable, divided by
 * four: no two calls are closer than that. There are none until the orders are read. */
static uint64_t places;
/* For each place, how often its block ran, or how many of its pairs are kept. */
static uint32_t *counts;
/* The places of the blocks that have run. */
static uint32_t *reached, reached_count;
static int64_t pairs[MAX_PAIRS][3];
static uint32_t pair_count;
static int64_t work_left;
static long record_file, own_pid;

#define PLACE_OF_CALLER ((uint64_t)((char *)__builtin_return_address(0) - __executable_start) / 4)

static void send(const void *bytes, long length) {
    for (long sent = 0; length > 0 && sent >= 0; bytes = (const char *)bytes + sent, length -= sent)
        sent = call(SYS_write, record_file, (long)bytes, length, 0);
}

/* Says whether it wrote the record, which only one thread of the first process does, once. */
static int write_record(int ending) {
    static int64_t words[1024];
    uint64_t known = __atomic_exchange_n(&places, 0, __ATOMIC_SEQ_CST);
    if (!known || call(SYS_getpid, 0, 0, 0, 0) != own_pid)
        return 0;
    uint32_t blocks = reached_count < known ? reached_count : known, used = 0;
    uint32_t kept_pairs = pair_count < MAX_PAIRS ? pair_count : MAX_PAIRS;
    send(pairs, kept_pairs * sizeof *pairs);
    for (uint32_t i = 0; i < blocks; i++) {
        words[used++] = reached[i];
        words[used++] = counts[reached[i]];
        if (used > 1000)
            send(words, used * sizeof *words), used = 0;
    }
    words[used++] = kept_pairs;
    words[used++] = blocks;
    words[used++] = ending;
    words[used++] = END_OF_RECORD;
    send(words, used * sizeof *words);
    return 1;
}

void __sanitizer_cov_trace_pc(void) {
    uint64_t place = PLACE_OF_CALLER;
    if (place >= places)
        return;
    if (!counts[place]++) {
        /* Threads may each take a block for new, and so list more blocks than there are places. */
        uint32_t slot = __atomic_fetch_add(&reached_count, 1, __ATOMIC_RELAXED);
        if (slot < places)
            reached[slot] = place;
    }
    if (--work_left < 0 && write_record(OVER_WORK))
        call(SYS_exit_group, 1, 0, 0, 0);
}

static inline void note_pair(uint64_t place, int64_t left, int64_t right) {
    if (place >= places || counts[place] >= PAIRS_PER_PLACE || left == right)
        return;
    counts[place]++;
    uint32_t slot = __atomic_fetch_add(&pair_count, 1, __ATOMIC_RELAXED);
    if (slot < MAX_PAIRS)
        pairs[slot][0] = place, pairs[slot][1] = left, pairs[slot][2] = right;
}

/* The compiler does not say whether the operands are signed. Single bytes are mostly letters. */
#define COMPARISONS(bytes, type)                                                                   \
    void __sanitizer_cov_trace_cmp##bytes(type left, type right) {                                 \
        note_pair(PLACE_OF_CALLER, left, right);                                                   \
    }                                                                                              \
    void __sanitizer_cov_trace_const_cmp##bytes(type constant, type other) {                       \
        note_pair(PLACE_OF_CALLER, other, constant);                                               \
    }
COMPARISONS(1, uint8_t)
COMPARISONS(2, int16_t)
COMPARISONS(4, int32_t)
COMPARISONS(8, int64_t)

/* `cases` holds their number, their width in bits, and then each of them. */
void __sanitizer_cov_trace_switch(int64_t value, int64_t *cases) {
    for (int64_t i = 0; i < cases[0] && i < PAIRS_PER_PLACE; i++)
        note_pair(PLACE_OF_CALLER, value, cases[2 + i]);
}

void __sanitizer_cov_trace_cmpf(float left, float right) { (void)left, (void)right; }
void __sanitizer_cov_trace_cmpd(double left, double right) { (void)left, (void)right; }

/* The signal's usual action is back in place by now, so sending it again ends the program. */
static void on_signal(int signal) {
    write_record(ENDED);
    call(SYS_kill, call(SYS_getpid, 0, 0, 0, 0), signal, 0, 0);
}

static void catch_signals(void *stack) {
    /* x86-64 insists on a function for the handler to return to, though this one never returns. */
    enum { HAS_RESTORER = 0x04000000 };
    static const unsigned char signals[] = {SIGSEGV, SIGBUS,  SIGFPE, SIGILL,
                                            SIGABRT, SIGTRAP, SIGPROF};
    /* The kernel's `struct sigaction`: the handler, flags, that function, and a mask. */
    unsigned long flags = SA_ONSTACK | SA_RESETHAND | SA_NODEFER | HAS_RESTORER;
    unsigned long action[4] = {(unsigned long)on_signal, flags, (unsigned long)on_signal, 0};
    stack_t spare = {stack, 0, SIGNAL_STACK_BYTES};
    call(SYS_sigaltstack, (long)&spare, 0, 0, 0);
    for (unsigned i = 0; i < sizeof signals; i++)
        call(SYS_rt_sigaction, signals[i], (long)action, 0, sizeof(long));
}

/* 101 is the earliest priority that is not the compiler's own. */
__attribute__((constructor(101))) static void begin(void) {
    struct {
        int64_t work, microseconds, edit, source_bytes;
    } orders = {0, 0, 0, 0};
    long input_bytes = call(SYS_lseek, 0, -(long)sizeof orders, SEEK_END, 0);
    if (input_bytes < 0 || call(SYS_read, 0, (long)&orders, sizeof orders, 0) != sizeof orders)
        return;
    call(SYS_ftruncate, 0, input_bytes, 0, 0);
    call(SYS_lseek, 0, 0, SEEK_SET, 0);
    flipjudge_edit = orders.edit;
    work_left = orders.work;
    own_pid = call(SYS_getpid, 0, 0, 0, 0);
    /* The program may close standard error, or expect its first file to be number 3. */
    record_file = call(SYS_fcntl, 2, F_DUPFD_CLOEXEC, 40, 0);

    uint64_t wanted = (uint64_t)(__etext - __executable_start) / 4 + 1;
    long memory = call6(SYS_mmap, 0, SIGNAL_STACK_BYTES + 2 * wanted * sizeof *counts,
                        PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory < 0)
        return;
    counts = (uint32_t *)(memory + SIGNAL_STACK_BYTES);
    reached = counts + wanted;
    places = wanted;
    catch_signals((void *)memory);
    struct itimerval timer = {{0, 0},
                              {orders.microseconds / 1000000, orders.microseconds % 1000000}};
    call(SYS_setitimer, ITIMER_PROF, (long)&timer, 0, 0);
}

/* It runs after the program's own destructors. */
__attribute__((destructor(101))) static void end(void) { write_record(ENDED); }

/* The linker sends the program's calls of `_exit` and `_Exit` here, since those skip destructors. */
void __wrap__exit(int code) {
    write_record(ENDED);
    call(SYS_exit_group, code, 0, 0, 0);
}

void __wrap__Exit(int code) { __wrap__exit(code); }
