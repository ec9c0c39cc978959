#include "api/handlers/export/dxf.h"
#include "core/exact/coordinates.h"

#define LAYER_BYTES 255
#define LAYER_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

typedef struct {
    char text[LAYER_BYTES + 1];
} layer_name;

static layer_name name_layer(const char *given) {
    layer_name name = {"0"};
    for (size_t index = 0; index < LAYER_BYTES && given[index]; index++)
        name.text[index] = given[index];
    for (char *at = name.text; *(at += strspn(at, LAYER_CHARACTERS));)
        *at = '_';
    return name;
}

static void add_lines(chunked_writer *out, const char *lines) {
    chunked_add(out, lines);
    chunked_end_line(out);
}

static void begin_entity(chunked_writer *out, const char *type, const layer_name *layer) {
    chunked_add(out, "0\n");
    chunked_add(out, type);
    chunked_add(out, "\n8\n");
    add_lines(out, layer->text);
}

/* An entity's first point has the group codes 10, 20 and 30, its second 11, 21 and 31, and so on. */
static void add_point(chunked_writer *out, size_t place, trigon_point point, double height) {
    const double values[] = {point.x, point.y, height};
    for (size_t axis = 0; axis < 3; axis++) {
        const char code[] = {(char)('1' + axis), (char)('0' + place), '\n', '\0'};
        chunked_add_exact(out, code, values[axis]);
        chunked_end_line(out);
    }
}

void dxf_begin(chunked_writer *out) {
    add_lines(out, "0\nSECTION\n2\nHEADER\n9\n$ACADVER\n1\nAC1009\n0\nENDSEC\n0\nSECTION\n2\nENTITIES");
}

void dxf_end(chunked_writer *out) {
    add_lines(out, "0\nENDSEC\n0\nEOF");
}

/* A face has four corners, so a triangle repeats its last. */
void dxf_add_face(chunked_writer *out, const char *layer, const trigon_point corners[3],
                  const double heights[3]) {
    layer_name name = name_layer(layer);
    begin_entity(out, "3DFACE", &name);
    for (size_t place = 0; place < 4; place++)
        add_point(out, place, corners[place < 3 ? place : 2], heights[place < 3 ? place : 2]);
}

/* Some readers take the height from the polyline's own point, and some from its vertices. */
void dxf_add_polyline(chunked_writer *out, const char *layer, const trigon_point *points, size_t count,
                      double height) {
    layer_name name = name_layer(layer);
    bool is_closed = count > 2 && point_equal(points[0], points[count - 1]);
    begin_entity(out, "POLYLINE", &name);
    add_lines(out, is_closed ? "66\n1\n70\n1" : "66\n1\n70\n0");
    add_point(out, 0, (trigon_point){0, 0}, height);
    for (size_t index = 0; index < count - is_closed && out->text->status == TRIGON_OK; index++) {
        begin_entity(out, "VERTEX", &name);
        add_point(out, 0, points[index], height);
    }
    begin_entity(out, "SEQEND", &name);
}
