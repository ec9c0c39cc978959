#include "api/formats/survey/landxml.h"
#include "api/base/number.h"
#include "api/base/text_set.h"
#include "api/formats/import/signatures.h"
#include "api/formats/survey/xml.h"
#include "api/limits.h"
#include "core/exact/predicates.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/param.h>

#define GLANCE_BYTES (64U << 10)
#define SPACES " \t\r\n"
#define IS(name, word) (strcmp(name, word) == 0)

typedef struct {
    trigon_context *context;
    const char *wanted;
    surface surface;
    survey loose; /* the CgPoints */
    text_set ids; /* of the surface's nodes, in their order */
    size_t surface_count, match_count;
    char names[120];  /* of the surfaces, for a message */
    bool is_inside;   /* the surface that is read */
    bool is_in_line;  /* one of its breaklines, contours, boundaries or groups of points */
    line_role role;   /* of that line */
    double elevation; /* of that line, or NaN */
    bool is_invisible;
    unsigned long breaklines; /* a bit for each side of the face */
} landxml_reader;

static void reader_free(landxml_reader *reader) {
    surface_free(&reader->surface);
    survey_free(&reader->loose);
    text_set_free(&reader->ids);
}

bool landxml_recognise(text_span text) {
    size_t size = MIN(text.size, GLANCE_BYTES);
    return *signature_skip_lead(text) == '<' &&
           (memmem(text.data, size, "<LandXML", 8) || memmem(text.data, size, ":LandXML ", 9));
}

/* Empty at the end of the text. */
static text_span take_word(const char **at) {
    const char *begin = *at + strspn(*at, SPACES);
    *at = begin + strcspn(begin, SPACES);
    return text_between(begin, *at);
}

static trigon_status read_number(trigon_context *context, text_span word, double *value) {
    const char *end = word.data + word.size;
    if (number_parse(word.data + (*word.data == '+'), end, value) == end && !isnan(*value))
        return TRIGON_OK;
    return REFUSE(context, PROBLEM_MALFORMED_FILE, NULL,
                  "`%.*s` is not a number; LandXML has decimal points, and spaces between numbers",
                  TEXT_QUOTED(word));
}

/* Reads a northing, an easting and, if there are `most` numbers, an elevation. */
static trigon_status read_point(const landxml_reader *reader, const char **at, size_t least, size_t most,
                                survey *to) {
    double values[] = {NAN, NAN, reader->is_in_line ? reader->elevation : NAN};
    size_t count = 0;
    for (text_span word; count < most && (word = take_word(at)).size; count++)
        TRY(read_number(reader->context, word, &values[count]));
    if (count < least)
        return REFUSE(reader->context, PROBLEM_MALFORMED_FILE, NULL, "a point has %zu of its %zu numbers",
                      count, least);
    *at += strspn(*at, SPACES);
    return survey_add_point(reader->context, to, (trigon_point){values[1], values[0]}, values[2], NULL);
}

static trigon_status read_lone_point(const landxml_reader *reader, const char *at, survey *to) {
    TRY(read_point(reader, &at, 2, 3, to));
    return *at ? REFUSE(reader->context, PROBLEM_MALFORMED_FILE, NULL, "a point has more than 3 numbers")
               : TRIGON_OK;
}

static trigon_status read_line(landxml_reader *reader, const char *at, size_t dimensions) {
    survey *vertices = &reader->surface.vertices;
    size_t start = vertices->points.count;
    for (at += strspn(at, SPACES); *at;)
        TRY(read_point(reader, &at, dimensions, dimensions, vertices));
    return VECTOR_PUSH(reader->context, &reader->surface.lines,
                       (surface_line){reader->role, start, vertices->points.count});
}

/* A face of four corners is cut along a diagonal that lies inside it. */
static trigon_status add_face(landxml_reader *reader, const uint32_t *nodes, size_t count) {
    surface *to = &reader->surface;
    const trigon_point *at = to->nodes.points.items;
    if (to->corners.count / 3 >= LIMIT_MESH_FACES)
        return REFUSE(reader->context, PROBLEM_OVER_LIMIT, NULL, "there are more than %d faces",
                      LIMIT_MESH_FACES);
    size_t first = count == 4 && orientation(at[nodes[0]], at[nodes[1]], at[nodes[2]]) !=
                                     orientation(at[nodes[0]], at[nodes[2]], at[nodes[3]]);
    for (size_t second = first + 1; second + 1 < first + count; second++) {
        const uint32_t corners[] = {nodes[first], nodes[second], nodes[(second + 1) % count]};
        TRY(VECTOR_APPEND(reader->context, &to->corners, corners, 3));
    }
    for (size_t side = 0; side < count; side++) {
        const trigon_point ends[] = {at[nodes[side]], at[nodes[(side + 1) % count]]};
        if (reader->breaklines >> side & 1)
            TRY(VECTOR_APPEND(reader->context, &to->marked, ends, 2));
    }
    return TRIGON_OK;
}

static trigon_status read_face(landxml_reader *reader, const char *at) {
    uint32_t nodes[5];
    size_t count = 0;
    reader->surface.has_faces = true;
    if (reader->is_invisible)
        return TRIGON_OK;
    for (text_span id; count < 5 && (id = take_word(&at)).size; count++) {
        nodes[count] = text_set_find(&reader->ids, id);
        if (nodes[count] >= reader->surface.nodes.points.count)
            return REFUSE(reader->context, PROBLEM_MALFORMED_FILE, NULL,
                          "a face names the point `%.*s`, which the surface does not have", TEXT_QUOTED(id));
    }
    if (count != 3 && count != 4)
        return REFUSE(reader->context, PROBLEM_MALFORMED_FILE, NULL, "a face must name 3 or 4 points");
    return add_face(reader, nodes, count);
}

static void start_surface(landxml_reader *reader, const char *name) {
    size_t used = strlen(reader->names);
    (void)snprintf(reader->names + used, sizeof reader->names - used, "%s`%s`", used ? ", " : "", name);
    bool matches = !reader->wanted || IS(name, reader->wanted);
    reader->is_inside = matches && reader->match_count == 0;
    reader->match_count += matches;
    reader->surface_count++;
}

static trigon_status start_node(landxml_reader *reader, const char *id) {
    text_span word = take_word(&id);
    uint32_t number = TRIGON_NONE;
    if (word.size)
        TRY(text_set_add(reader->context, &reader->ids, word, &number));
    if (number == reader->surface.nodes.points.count)
        return TRIGON_OK;
    return REFUSE(reader->context, PROBLEM_MALFORMED_FILE, NULL,
                  "each point needs an id of its own; not `%.*s`", TEXT_QUOTED(word));
}

static bool is_line(const char *name) {
    return IS(name, "Breakline") || IS(name, "Contour") || IS(name, "Boundary") || IS(name, "DataPoints");
}

static bool is_unread(const char *name) {
    return IS(name, "PointFile") || IS(name, "Chain") || IS(name, "RetWall") || IS(name, "PntRefList");
}

static line_role boundary_role(const char *type) {
    return !*type || strcasecmp(type, "outer") == 0 ? LINE_OUTER
           : strcasecmp(type, "void") == 0          ? LINE_VOID
           : strcasecmp(type, "island") == 0        ? LINE_ISLAND
                                                    : LINE_UNREAD;
}

static trigon_status start_line(landxml_reader *reader, const char *name, const char **attributes) {
    const char *type = xml_attribute(attributes, "bndType"), *level = xml_attribute(attributes, "elev");
    text_span elevation = take_word(&level);
    reader->is_in_line = true;
    reader->role = IS(name, "DataPoints") ? LINE_POINTS
                   : IS(name, "Boundary") ? boundary_role(type)
                                          : LINE_BREAK;
    reader->surface.has_unread_data |= reader->role == LINE_UNREAD;
    reader->elevation = NAN;
    return elevation.size ? read_number(reader->context, elevation, &reader->elevation) : TRIGON_OK;
}

static trigon_status on_start(void *data, const char *name, const char **attributes, bool *wants_text) {
    landxml_reader *reader = data;
    if (IS(name, "Surface"))
        start_surface(reader, xml_attribute(attributes, "name"));
    if (!reader->is_inside) {
        *wants_text = IS(name, "CgPoint");
        return TRIGON_OK;
    }
    *wants_text = IS(name, "F") || IS(name, "P") ||
                  (reader->is_in_line && (IS(name, "PntList3D") || IS(name, "PntList2D")));
    if (IS(name, "F")) {
        const char *invisible = xml_attribute(attributes, "i");
        reader->is_invisible = strtol(invisible, NULL, 10) == 1 || IS(invisible, "true");
        reader->breaklines = strtoul(xml_attribute(attributes, "b"), NULL, 10);
        return TRIGON_OK;
    }
    if (IS(name, "P"))
        return start_node(reader, xml_attribute(attributes, "id"));
    reader->surface.has_unread_data |= is_unread(name);
    return is_line(name) ? start_line(reader, name, attributes) : TRIGON_OK;
}

static trigon_status on_end(void *data, const char *name, text_span text) {
    landxml_reader *reader = data;
    if (!text.data) {
        reader->is_inside &= !IS(name, "Surface");
        reader->is_in_line &= !is_line(name);
        return TRIGON_OK;
    }
    if (IS(name, "F"))
        return read_face(reader, text.data);
    if (IS(name, "P"))
        return read_lone_point(reader, text.data, &reader->surface.nodes);
    if (!IS(name, "CgPoint"))
        return read_line(reader, text.data, IS(name, "PntList3D") ? 3 : 2);
    /* An empty one refers to another. */
    return text.data[strspn(text.data, SPACES)] ? read_lone_point(reader, text.data, &reader->loose)
                                                : TRIGON_OK;
}

trigon_status landxml_read(trigon_context *context, const landxml_file *file, survey *found,
                           surface_doubts *doubts) {
    SCOPED_BY(reader_free) landxml_reader reader = {.context = context, .wanted = file->surface};
    TRY(xml_read(context, file->text, file->is_decoded, &(xml_visitor){on_start, on_end, &reader}));
    if (file->surface && reader.match_count != 1)
        return REFUSE(context, PROBLEM_UNUSABLE, NULL, "%s surface is named `%.40s`; the file has %s",
                      reader.match_count ? "more than one" : "no", file->surface,
                      reader.surface_count ? reader.names : "none");
    if (reader.match_count > 1)
        return REFUSE(context, PROBLEM_UNUSABLE, NULL,
                      "the file has %zu surfaces; name one in `source_layer`: %s", reader.surface_count,
                      reader.names);
    if (reader.surface_count == 0) {
        reader.surface.nodes = reader.loose;
        reader.loose = (survey){0};
    }
    return surface_to_survey(context, &reader.surface, found, doubts);
}
