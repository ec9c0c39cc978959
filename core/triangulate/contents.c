#include "core/triangulate/contents.h"
#include "core/exact/predicates.h"
#include "core/triangulate/creases.h"

#include <string.h>

typedef struct line_writer {
    trigon_context *context;
    const result_source *source;
    const trigon_triangulation *result;
    VECTOR(trigon_constraint) lines;
    bool *has_border; /* for each subsegment that is the first on its edge */
} line_writer;

static void line_writer_free(line_writer *writer) {
    VECTOR_FREE(&writer->lines);
    trigon_memory_free(writer->has_border);
}

/* Appends a constraint, or extends the last one if the two meet at an input vertex that merely lies on their
 * edge. Snap rounding can lead an edge to a vertex and straight back, so being collinear is not enough. */
static trigon_status add_line(line_writer *writer, trigon_constraint line, bool at_given_vertex) {
    trigon_constraint *last = writer->lines.count ? &writer->lines.items[writer->lines.count - 1] : NULL;
    const trigon_point *at = writer->result->vertices;
    if (last && at_given_vertex && last->to == line.from && last->tag == line.tag &&
        last->side == line.side && last->left == line.left && last->right == line.right &&
        open_segment_holds(at[last->from], at[line.to], at[line.from])) {
        last->to = line.to;
        return TRIGON_OK;
    }
    return VECTOR_PUSH(writer->context, &writer->lines, line);
}

static uint32_t label_of(const triangle_mesh *mesh, uint32_t edge) {
    return triangle_is_inside(mesh_face(mesh, edge)) ? mesh_face(mesh, edge)->label : TRIGON_NONE;
}

/* Each input segment gets constraints of its own. Where several rings share an edge, only the first of them
 * does. */
static trigon_status add_subsegment(line_writer *writer, uint32_t index) {
    const result_source *source = writer->source;
    const mesh_builder *builder = source->builder;
    const triangle_mesh *mesh = &builder->area.mesh;
    mesh_segment subsegment = builder->area.subsegments.items[index],
                 edge = subsegment.source == TRIGON_NONE ? subsegment
                                                         : builder->area.edges.items[subsegment.source];
    uint32_t first = subsegment_map_find(&builder->map, subsegment.from, subsegment.to), to = subsegment.to;
    bool is_ring = edge.source >= source->input->segment_count;
    if (is_ring && writer->has_border[first])
        return TRIGON_OK;
    writer->has_border[first] |= is_ring;
    if (builder->second_vertex[first] != builder->area.subsegments.items[first].to) {
        subsegment = builder->area.subsegments.items[first];
        to = builder->second_vertex[first];
    }
    trigon_constraint line = {0, 0, edge.source, result_side(source, edge), TRIGON_NONE, TRIGON_NONE};
    for (uint32_t from = subsegment.from; from != subsegment.to;
         from = to, to = to == subsegment.to ? to : builder_added(builder, to)->next) {
        uint32_t half = mesh_find_edge(mesh, from, to);
        uint32_t left = half == TRIGON_NONE ? half : label_of(mesh, half);
        uint32_t right = half == TRIGON_NONE ? half : label_of(mesh, mesh_twin(mesh, half));
        if ((source->input->regions.region_count > 0 || builder->is_peeled) && (left & right) == TRIGON_NONE)
            continue;
        if (edge.source == TRIGON_NONE && left != TRIGON_NONE && right != TRIGON_NONE)
            continue; /* a crease */
        line.from = result_number(source, writer->result, from);
        line.to = result_number(source, writer->result, to);
        line.left = is_ring && left != right ? left : TRIGON_NONE;
        line.right = is_ring && left != right ? right : TRIGON_NONE;
        TRY(context_spend(writer->context, 8));
        TRY(add_line(writer, line, line.from < source->input->point_count));
    }
    return TRIGON_OK;
}

static trigon_status add_creases(line_writer *writer) {
    SCOPED mesh_segment_vector needed = {0};
    TRY(creases_list_needed(writer->context, writer->source->builder, &needed));
    for (size_t i = 0; i < needed.count; i++)
        TRY(VECTOR_PUSH(
            writer->context, &writer->lines,
            crease_constraint(result_number(writer->source, writer->result, needed.items[i].from),
                              result_number(writer->source, writer->result, needed.items[i].to))));
    return TRIGON_OK;
}

static bool is_on_hull(const triangle_mesh *mesh, uint32_t vertex) {
    uint32_t first = mesh->spokes.items[vertex], spoke = first;
    do {
        if (label_of(mesh, spoke) == TRIGON_NONE)
            return true;
        spoke = mesh_rotate(mesh, spoke);
    } while (spoke != first);
    return false;
}

/* A vertex that was rounded outward can hide others far along a straight side of the hull. So if the hull
 * was divided anywhere, all of it is flagged. */
static void mark_fringe(const line_writer *writer, uint8_t *flags) {
    const mesh_builder *builder = writer->source->builder;
    const triangle_mesh *mesh = &builder->area.mesh;
    bool divided = false;
    for (uint32_t vertex = builder->given_vertices; vertex < mesh->points.count && !divided; vertex++)
        divided = is_on_hull(mesh, vertex);
    for (uint32_t vertex = 0; vertex < mesh->points.count && divided; vertex++)
        if (mesh->spokes.items[vertex] != TRIGON_NONE && is_on_hull(mesh, vertex))
            flags[result_number(writer->source, writer->result, vertex)] |= TRIGON_VERTEX_FRINGE;
}

/* Duplicates go with the vertex that they lie under. */
static void mark_thinned(const result_source *source, const trigon_triangulation *result, uint8_t *flags) {
    const mesh_builder *builder = source->builder;
    for (uint32_t vertex = 0; vertex < builder->given_vertices; vertex++)
        if (builder->area.mesh.spokes.items[vertex] == TRIGON_NONE && source->numbers[vertex] != TRIGON_NONE)
            flags[source->numbers[vertex]] = TRIGON_VERTEX_REMOVED;
    for (size_t i = 0; i < result->duplicate_count; i++)
        if (flags[result->duplicates[2 * i + 1]] == TRIGON_VERTEX_REMOVED)
            flags[result->duplicates[2 * i]] = TRIGON_VERTEX_REMOVED;
}

trigon_status contents_write(trigon_context *context, const result_source *source,
                             const trigon_triangulation *result, trigon_mesh_contents *contents) {
    const mesh_segment_vector *subsegments = &source->builder->area.subsegments;
    size_t count = contents->vertex_count = result->vertex_count;
    contents->has_regions = source->input->regions.region_count > 0 || source->builder->is_peeled;
    TRY(ALLOCATE(context, &contents->vertices, count));
    memcpy(contents->vertices, result->vertices, count * sizeof *result->vertices);
    if (result->heights) {
        TRY(ALLOCATE(context, &contents->heights, count));
        memcpy(contents->heights, result->heights, count * sizeof *result->heights);
    }
    TRY(ALLOCATE_ZEROED(context, &contents->flags, count));
    for (size_t i = 0; i < result->duplicate_count; i++)
        contents->flags[result->duplicates[2 * i]] = TRIGON_VERTEX_DUPLICATE;
    if (source->builder->thinned > 0)
        mark_thinned(source, result, contents->flags);
    SCOPED_BY(line_writer_free) line_writer writer = {.context = context, .source = source, .result = result};
    TRY(ALLOCATE_ZEROED(context, &writer.has_border, subsegments->count));
    if (!contents->has_regions)
        mark_fringe(&writer, contents->flags);
    for (uint32_t index = 0; index < subsegments->count; index++)
        if (subsegments->items[index].source != TRIGON_NONE || source->builder->is_peeled)
            TRY(add_subsegment(&writer, index));
    TRY(add_creases(&writer));
    contents->constraint_count = writer.lines.count;
    contents->constraints = TAKE(writer.lines.items);
    return TRIGON_OK;
}

void trigon_mesh_contents_free(trigon_mesh_contents *contents) {
    trigon_memory_free(contents->vertices);
    trigon_memory_free(contents->heights);
    trigon_memory_free(contents->flags);
    trigon_memory_free(contents->constraints);
    *contents = (trigon_mesh_contents){0};
}
