#include "core/discs/index.h"
#include "core/base/memory.h"

#include <string.h>

/* Starts the image. Offsets are in bytes from it. It has no padding. */
typedef struct {
    uint64_t count_in_metres, balls, tree_boxes, tree_items;
    uint32_t tree_levels, tree_level_starts[BOX_TREE_LEVELS + 1];
    struct {
        trigon_box box;
        uint64_t cells, lists, nodes, balls, ball_count;
    } spaces[2];
} image_header;

typedef VECTOR(uint64_t) word_vector;

static trigon_status append(trigon_context *context, word_vector *image, const void *items, size_t bytes,
                            uint64_t *offset) {
    size_t words = (bytes + 7) / 8;
    *offset = 8 * image->count;
    if (words == 0)
        return TRIGON_OK;
    TRY(VECTOR_RESERVE(context, image, image->count + words));
    image->items[image->count + words - 1] = 0;
    memcpy(image->items + image->count, items, bytes);
    image->count += words;
    return context_spend(context, words / 8);
}

static disc_ball ball_of(const region_disc *discs, size_t number, bool on_earth) {
    const region_disc *disc = discs + number;
    earth_vector at =
        on_earth ? earth_place_of(disc->degrees).position : (earth_vector){disc->centre.x, disc->centre.y, 0};
    return (disc_ball){{at.x, at.y, at.z}, disc->radius, (uint32_t)number, disc->region};
}

static trigon_status add_boxes(trigon_context *context, const region_disc *discs, size_t count,
                               image_header *header, word_vector *image) {
    SCOPED trigon_box *boxes = NULL;
    SCOPED_BY(box_tree_free) box_tree tree = {0};
    TRY(ALLOCATE(context, &boxes, count));
    for (size_t i = 0; i < count; i++)
        boxes[i] = disc_box(discs + i);
    TRY(box_tree_build(context, boxes, count, &tree));
    header->tree_levels = tree.levels;
    memcpy(header->tree_level_starts, tree.level_starts, sizeof tree.level_starts);
    TRY(append(context, image, tree.boxes, box_tree_size(count) * sizeof *boxes, &header->tree_boxes));
    return append(context, image, tree.items, count * sizeof *tree.items, &header->tree_items);
}

/* On the earth, longitudes run from -180 to 180, and a box that passes either end is listed at both. */
static trigon_status add_cells(trigon_context *context, const region_disc *discs, size_t count, bool on_earth,
                               image_header *header, word_vector *image) {
    SCOPED_BY(quadtree_builder_free) quadtree_builder builder = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (discs[i].in_metres != on_earth)
            continue;
        trigon_box box = on_earth ? disc_box_in_degrees(discs + i) : disc_box(discs + i);
        for (int turns = -on_earth; turns <= on_earth; turns++) {
            trigon_box moved = {{box.min.x + 360 * turns, box.min.y}, {box.max.x + 360 * turns, box.max.y}};
            if (!on_earth || (moved.min.x <= 180 && moved.max.x >= -180))
                TRY(VECTOR_PUSH(context, &builder.entries, (quadtree_entry){moved, i}));
        }
    }
    TRY(quadtree_build(context, &builder));
    header->spaces[on_earth].box = builder.box;
    TRY(append(context, image, builder.cells.items, builder.cells.count * sizeof(quadtree_cell),
               &header->spaces[on_earth].cells));
    return append(context, image, builder.lists.items, builder.lists.count * sizeof(uint32_t),
                  &header->spaces[on_earth].lists);
}

/* `own` has each disc's ball in its own space. */
static trigon_status add_centres(trigon_context *context, const region_disc *discs, const disc_ball *own,
                                 size_t count, bool on_earth, image_header *header, word_vector *image) {
    SCOPED disc_ball *balls = NULL;
    SCOPED kd_node *nodes = NULL;
    size_t found = 0;
    TRY(ALLOCATE(context, &balls, count));
    for (size_t i = 0; i < count; i++)
        if (discs[i].in_metres == on_earth)
            balls[found++] = own[i];
        else if (discs[i].radius == 0 && !isnan(discs[i].degrees.x))
            balls[found++] = ball_of(discs, i, on_earth);
    header->spaces[on_earth].ball_count = found;
    TRY(ALLOCATE_ZEROED(context, &nodes, kd_tree_size(found)));
    TRY(kd_tree_build(context, balls, found, nodes));
    TRY(append(context, image, nodes, kd_tree_size(found) * sizeof *nodes, &header->spaces[on_earth].nodes));
    return append(context, image, balls, found * sizeof *balls, &header->spaces[on_earth].balls);
}

trigon_status disc_index_build(trigon_context *context, const region_disc *discs, size_t count, void **image,
                               size_t *image_size) {
    image_header header = {0};
    SCOPED word_vector words = {0};
    SCOPED disc_ball *balls = NULL;
    TRY(ALLOCATE(context, &balls, count));
    for (size_t i = 0; i < count; i++) {
        balls[i] = ball_of(discs, i, discs[i].in_metres);
        header.count_in_metres += discs[i].in_metres;
    }
    TRY(append(context, &words, &header, sizeof header, &(uint64_t){0}));
    TRY(append(context, &words, balls, count * sizeof *balls, &header.balls));
    TRY(add_boxes(context, discs, count, &header, &words));
    for (int on_earth = 0; on_earth < 2; on_earth++) {
        TRY(add_cells(context, discs, count, on_earth, &header, &words));
        TRY(add_centres(context, discs, balls, count, on_earth, &header, &words));
    }
    memcpy(words.items, &header, sizeof header);
    *image_size = 8 * words.count;
    *image = TAKE(words.items);
    return TRIGON_OK;
}

void disc_index_open(const region_disc *discs, size_t count, const void *image, disc_index *index) {
    const image_header *header = image;
    /* The box tree's type serves for building too. Nothing writes through an open index. */
    char *bytes = (char *)image;
    *index = (disc_index){discs, count, header->count_in_metres, (const disc_ball *)(bytes + header->balls),
                          .boxes = {(trigon_box *)(bytes + header->tree_boxes),
                                    (uint32_t *)(bytes + header->tree_items),
                                    header->tree_levels,
                                    {0}}};
    memcpy(index->boxes.level_starts, header->tree_level_starts, sizeof header->tree_level_starts);
    for (size_t i = 0; i < 2; i++) {
        index->cells[i] =
            (quadtree){header->spaces[i].box, (const quadtree_cell *)(bytes + header->spaces[i].cells),
                       (const uint32_t *)(bytes + header->spaces[i].lists)};
        index->centres[i] =
            (kd_tree){(const kd_node *)(bytes + header->spaces[i].nodes),
                      (const disc_ball *)(bytes + header->spaces[i].balls), header->spaces[i].ball_count};
    }
}

const region_disc *discs_find_region(const region_disc *discs, size_t count, uint32_t region) {
    if (region < count && discs[region].region == region)
        return discs + region;
    size_t low = 0;
    for (size_t left = count; left > 1; left -= left / 2)
        low += discs[low + left / 2].region <= region ? left / 2 : 0;
    return count > 0 && discs[low].region == region ? discs + low : NULL;
}
