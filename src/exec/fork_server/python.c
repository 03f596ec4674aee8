/* The fork server for Python: a library that LD_PRELOAD puts into the interpreter. It waits for that
 * to warm up, and serves from inside the first call of `fork`, which server.py makes. */

#include "serve.h"

/* Hides the server from the program and from whatever that starts. LD_PRELOAD is last. */
__attribute__((constructor)) static void start(int argc, char **argv, char **envp) {
    (void)argc, (void)argv;
    while (envp[1])
        envp++;
    *envp = 0;
    call(SYS_close, OWN_CODE, 0, 0, 0);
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
