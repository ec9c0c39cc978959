/* Finding edges that meet, by a join of outlines' box trees. */
#ifndef TRIGON_LOCATE_CONTACT_H
#define TRIGON_LOCATE_CONTACT_H

#include "core/locate/outline.h"

typedef struct contact_search {
    const outline_set *set;
    size_t steps, step_limit; /* a search stops once it is past the limit */
    /* NaN until a search stops at edges that cross; then where they do. */
    trigon_point fault;
} contact_search;

/* Whether it is sure that no two edges of a polygon meet, but for neighbours at their common end. Edges of no
 * length are passed over. The polygon must have chains. */
bool contact_none_within(contact_search *search, uint32_t polygon);
/* The same for an edge of each of two polygons, but for rings that touch at a common vertex without crossing.
 * Each ring of one polygon then lies wholly inside the other polygon or wholly outside, those vertices
 * aside. */
bool contact_none_between(contact_search *search, uint32_t polygon, uint32_t other);

#endif
