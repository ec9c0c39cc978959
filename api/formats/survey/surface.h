/* A surface as LandXML describes it, by its faces or by its source data, and the survey that it comes to. */
#ifndef TRIGON_API_SURVEY_SURFACE_H
#define TRIGON_API_SURVEY_SURFACE_H

#include "api/formats/survey/survey.h"

typedef enum line_role {
    LINE_BREAK,
    LINE_POINTS, /* its vertices are not joined */
    LINE_UNREAD, /* a boundary of an unknown type */
    LINE_OUTER,
    LINE_VOID,
    LINE_ISLAND,
} line_role;

typedef struct surface_line {
    line_role role;
    size_t start, end; /* among the surface's `vertices` */
} surface_line;

/* Starts as zeros. */
typedef struct surface {
    survey nodes, vertices;      /* the points of the faces, and of the lines */
    index_vector corners;        /* three nodes for each visible face */
    bool has_faces;              /* though perhaps none that is visible */
    bool has_unread_data;        /* among its source data */
    VECTOR(trigon_point) marked; /* the ends of the edges that faces mark as breaklines */
    VECTOR(surface_line) lines;
} surface;

/* What was left out. */
typedef struct surface_doubts {
    bool flat_faces, stray_breaklines, unread_data;
} surface_doubts;

/* With faces, meshing the survey gives just those, less the ones with no area. With none, the survey is all
 * of the source data. */
trigon_status surface_to_survey(trigon_context *context, surface *source, survey *found,
                                surface_doubts *doubts);
void surface_free(surface *source);

#endif
