#include <stdio.h>

int main(void) {
    long long count, value, total = 0;
    if (scanf("%lld", &count) != 1) return 1;
    while (count-- > 0 && scanf("%lld", &value) == 1) total += value;
    printf("%lld\n", total);
    return 0;
}
