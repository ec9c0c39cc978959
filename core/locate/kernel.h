/* The loops that have a version for each instruction set. All versions give the same bits. */
#ifndef TRIGON_LOCATE_KERNEL_H
#define TRIGON_LOCATE_KERNEL_H

#include "core/locate/run.h"
#include "trigon/locate.h"

typedef struct locate_kernel {
    /* frame_place for each point. Returns whether any coordinate is past TRIGON_MAX_MAGNITUDE. */
    bool (*place)(const grid_frame *frame, const trigon_point *points, size_t count, fixed_point *places);
    /* Tests each probe against all the triangles of its leaf. */
    void (*test)(const leaf_probe *probes, size_t count, leaf_verdict *verdicts);
    /* Tests each flushed point against all the runs of its probe's leaf, which index `vertices`. Reads
     * RUN_EDGES + 1 vertices from the start of a run, however short it is. */
    void (*cross)(const trigon_point *vertices, const leaf_probe *probes, const trigon_point *points,
                  size_t count, leaf_verdict *verdicts);
} locate_kernel;

/* Each exists only on its own architecture. A file that supplies the intrinsics itself may define
 * KERNEL_EMULATED and include a kernel's source on any. */
extern const locate_kernel kernel_scalar, kernel_neon, kernel_avx2, kernel_avx512;

#ifdef KERNEL_EMULATED
#define KERNEL_TARGET(features)
#else
#define KERNEL_TARGET(features) __attribute__((target(features)))
#endif

/* NULL if this processor cannot run the path. */
const locate_kernel *kernel_for(trigon_simd path);

#endif
