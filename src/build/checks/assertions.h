// A checked build finds this in place of libstdc++'s <debug/assertions.h>. It makes the check of an
// index say what the index and the size were. The library's own debug mode would too, but that
// checks the whole range on each binary search or push on a heap, and could finish no large case.
#pragma once
#pragma GCC system_header
#include_next <debug/assertions.h>

// <cstdio> is not included, since the program may use its names for something else.
extern "C" int __flipjudge_dprintf(int, const char *, ...) __asm__("dprintf");
#define __flipjudge_check(holds, format, a, b)                                                     \
    do {                                                                                           \
        if (!(holds))                                                                              \
            __flipjudge_dprintf(2, "\nlibrary check failed: " format "\n", (long)(a), (long)(b)),  \
                __builtin_abort();                                                                 \
    } while (false)

#if defined(_GLIBCXX_ASSERTIONS) && !defined(_GLIBCXX_DEBUG)
#undef __glibcxx_requires_subscript
#define __glibcxx_requires_subscript(index)                                                        \
    __flipjudge_check(index < this->size(), "index %ld out of range: the size is %ld", index,      \
                      this->size())
#endif
