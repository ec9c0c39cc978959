/* PROJ alone, converting arrays of points from degrees. */
#include <proj.h>

PJ *converter_create(const char *target) {
    PJ *operation = proj_create_crs_to_crs(NULL, "EPSG:4326", target, NULL);
    PJ *east_first = proj_normalize_for_visualization(NULL, operation);
    proj_destroy(operation);
    return east_first;
}

void converter_destroy(PJ *operation) {
    proj_destroy(operation);
}

/* In place, on pairs of doubles. */
void converter_run(PJ *operation, double *points, size_t count) {
    size_t stride = 2 * sizeof *points;
    proj_trans_generic(operation, PJ_FWD, points, stride, count, points + 1, stride, count, NULL, 0, 0, NULL,
                       0, 0);
}
