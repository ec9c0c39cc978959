/* Contours, profiles and volumes held against brute force, for the unit tests and the fuzzer. */
#ifndef TRIGON_TESTS_SURVEYING_H
#define TRIGON_TESTS_SURVEYING_H

#include "tests/core/support/meshing.h"
#include "trigon/terrain.h"

/* The sketch's mesh, with whole heights from 0 to 3 that depend on `seed`. The caller destroys it. */
trigon_mesh *surveying_build(trigon_context *context, const sketch *drawn, uint64_t seed);

/* Each returns a fault, or NULL. `within` may be NULL. */
const char *surveying_check_contours(trigon_context *context, const trigon_mesh *mesh);
const char *surveying_check_profile(trigon_context *context, const trigon_mesh *mesh, trigon_point from,
                                    trigon_point to);
const char *surveying_check_volume(trigon_context *context, const trigon_mesh *mesh, const trigon_mesh *other,
                                   const trigon_regions *within);

#endif
