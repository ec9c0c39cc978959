/* Cheap checks of invariants, for test builds. A failure is a bug in the core: bad input gets an error
 * status, and must never reach one. The costly checks are the validate.h of mesh/ and edit/. */
#ifndef TRIGON_BASE_ASSERT_H
#define TRIGON_BASE_ASSERT_H

#ifdef TRIGON_ASSERTIONS
#include <stdio.h>
#include <stdlib.h>

#define ASSERT(condition)                                                                                    \
    ((condition) ? (void)0                                                                                   \
                 : ((void)fprintf(stderr, "%s:%d: assertion failed: %s\n", __FILE__, __LINE__, #condition),  \
                    abort()))
#else
/* The condition is compiled, so that it cannot go stale, but not evaluated. */
#define ASSERT(condition) ((void)(0 && (condition)))
#endif

#endif
