/* The fork server for executables. served_copy.rs adds this code to a copy of one, and makes `enter`
 * its entry point, which the dynamic linker jumps to once the system's libraries are set up.
 *
 * A program that reads an unset local sees what was left on the stack before, so a clone's stack
 * must hold just what a plain start's does. That is why this is no preloaded library, whose loading
 * would leave traces; why it has a stack of its own and puts every register back; and why symbols
 * are not bound ahead, though that would make C++ clones a tenth quicker. */

#include "serve.h"

#include <sys/mman.h>

/* served_copy.rs fills these in. They lie just before `enter`, and addresses count from there. */
extern struct {
    long program_entry;
    /* Pages between the program's last variable and this code. Nothing may be there. */
    long gap, gap_bytes;
    /* If not 0, the server lets the program go on until it calls the function whose address is
     * stored here. The dynamic linker may have made that slot's page read-only. */
    long slot, read_only_page, page_bytes;
} settings __attribute__((visibility("hidden")));

extern char enter[] __attribute__((visibility("hidden")));

/* `enter` calls `take_over` on the server's stack, and then jumps to the address that it gives. */
#define DATA                                                                                       \
    ".bss; .balign 4096; program_stack: .zero 8; go_on_at: .zero 8; .zero 2032; server_stack:;"    \
    ".text; .balign 16; settings: .zero 48; .globl enter; enter:;"
#ifdef __x86_64__
__asm__(DATA "mov %rsp, program_stack(%rip); lea server_stack-8(%rip), %rsp;"
             ".irp name, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11; push %\\name; .endr;"
             "mov program_stack(%rip), %rdi; call take_over; mov %rax, go_on_at(%rip);"
             ".irp name, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax; pop %\\name; .endr;"
             "mov program_stack(%rip), %rsp; jmp *go_on_at(%rip)");
#else
/* `hint 34` marks a branch's target. x17 is the one register that every call may overwrite. */
#define REGISTERS "0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 18, 30"
__asm__(DATA "hint 34; adr x17, server_stack - 256;"
             ".irp n, " REGISTERS "; str x\\n, [x17, 8 * \\n]; .endr;"
             "mov x0, sp; mov sp, x17; adr x17, program_stack; str x0, [x17];"
             "bl take_over; adr x17, go_on_at; str x0, [x17];"
             ".irp n, " REGISTERS "; ldr x\\n, [sp, 8 * \\n]; .endr;"
             "ldr x17, program_stack; mov sp, x17; ldr x17, go_on_at; br x17");
#endif

/* Stores an address in the slot, and gives the one that was there. */
static char *swap_slot(char *address) {
    char **slot = (char **)((long)enter + settings.slot), *before = *slot;
    long page = (long)enter + settings.read_only_page;
    if (settings.read_only_page)
        call(SYS_mprotect, page, settings.page_bytes, PROT_READ | PROT_WRITE, 0);
    *slot = address;
    if (settings.read_only_page)
        call(SYS_mprotect, page, settings.page_bytes, PROT_READ, 0);
    return before;
}

/* At a program's entry, the stack holds the number of its arguments, and then those. */
__attribute__((used)) static char *take_over(long *stack) {
    static long *first_stack;
    static char *next;
    if (!first_stack) {
        first_stack = stack;
        next = (char *)((long)enter + settings.program_entry);
        call(SYS_munmap, (long)enter + settings.gap, settings.gap_bytes, 0, 0);
        call(SYS_close, OWN_CODE, 0, 0, 0);
        if (settings.slot) {
            char *program_entry = next;
            next = swap_slot(enter);
            return program_entry;
        }
    } else {
        swap_slot(next);
    }
    /* The server was started with as many arguments as each of its requests has. */
    char *word = serve(), **argv = (char **)(first_stack + 1);
    for (long i = 0; i < *first_stack; i++, word = next_word(word))
        argv[i] = word;
    return next;
}
