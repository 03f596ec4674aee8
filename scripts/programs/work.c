/* Reads n, computes for a time in proportion to n * PERCENT, and prints n. */
#include <stdio.h>

#ifndef PERCENT
#define PERCENT 100
#endif

int main(void) {
    static unsigned table[4096];
    unsigned n, state = 1;
    if (scanf("%u", &n) != 1) return 1;
    for (unsigned long step = 0; step < (unsigned long)n * PERCENT; step++) {
        state = state * 1664525 + 1013904223;
        table[state >> 20] += state;
    }
    volatile unsigned kept = table[state % 4096];
    (void)kept;
    printf("%u\n", n);
    return 0;
}
