/* Like work.c, but it sweeps tables, as shortest paths do. Its time drifts far more on a shared
   machine. */
#include <stdio.h>

#ifndef PERCENT
#define PERCENT 100
#endif
#define NODES 200

int main(void) {
    static unsigned distance[NODES][NODES], total[NODES][NODES];
    unsigned n;
    if (scanf("%u", &n) != 1) return 1;
    for (unsigned from = 0; from < NODES; from++)
        for (unsigned to = 0; to < NODES; to++) distance[from][to] = (from * 31 + to * 17 + n) % 1000;
    for (unsigned step = 0; step < n * PERCENT / 30000; step++)
        for (unsigned from = 0; from < NODES; from++)
            for (unsigned to = 0; to < NODES; to++) {
                unsigned around = distance[from][step % NODES] + distance[step % NODES][to];
                if (around < distance[from][to]) distance[from][to] = around;
                total[from][to] += around;
            }
    volatile unsigned kept = total[n % NODES][7];
    (void)kept;
    printf("%u\n", n);
    return 0;
}
