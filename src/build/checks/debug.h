// A checked build finds this in place of libstdc++'s <debug/debug.h>. It switches on one check of
// the debug mode: that sorting, heaps and the like are given a strict order.
#pragma once
#pragma GCC system_header
#include_next <debug/debug.h>
#include <debug/assertions.h>

#if defined(_GLIBCXX_ASSERTIONS) && !defined(_GLIBCXX_DEBUG)
#define __flipjudge_is_strict(holds)                                                               \
    __flipjudge_check(holds,                                                                       \
                      "the comparison is not strict: it puts an item before itself; "              \
                      "use < or >, and not <= or >=",                                              \
                      0, 0)
#undef __glibcxx_requires_irreflexive
#define __glibcxx_requires_irreflexive(first, last)                                                \
    __flipjudge_is_strict(first == last || !(*first < *first))
#undef __glibcxx_requires_irreflexive_pred
#define __glibcxx_requires_irreflexive_pred(first, last, is_before)                                \
    __flipjudge_is_strict(first == last || !is_before(*first, *first))
#endif
