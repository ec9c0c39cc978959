/* The cells that a file's rows have in columns other than their coordinates'. */
#ifndef TRIGON_API_CSV_OTHER_CELLS_H
#define TRIGON_API_CSV_OTHER_CELLS_H

#include "api/formats/csv/header.h"

typedef struct cell_place {
    uint32_t start, size;
} cell_place;

/* Starts as zeros but for the text's context. A failure to add shows in the text's status. */
typedef struct other_cells {
    text_buffer text;          /* each cell is followed by a zero byte */
    VECTOR(cell_place) places; /* row by row, one for each of the header's `others` */
} other_cells;

/* Adds a row of empty cells. */
static inline trigon_status other_cells_add_row(other_cells *cells, const table_header *header) {
    for (size_t other = 0; other < header->others.count; other++)
        TRY(VECTOR_PUSH(cells->text.context, &cells->places, (cell_place){0, 0}));
    return TRIGON_OK;
}

/* Keeps a cell of the last row, if its column is wanted. */
static inline void other_cells_offer(other_cells *cells, const table_header *header, size_t column,
                                     text_span cell) {
    for (size_t other = 0, count = header->others.count; other < count; other++) {
        if (header->others.items[other] != column)
            continue;
        cell = cell_trim(cell);
        char *to = text_reserve(&cells->text, cell.size + 1);
        if (!to)
            return;
        cells->places.items[cells->places.count - count + other] =
            (cell_place){(uint32_t)cells->text.size, (uint32_t)cell.size};
        *(char *)mempcpy(to, cell.data, cell.size) = '\0';
        cells->text.size += cell.size + 1;
    }
}

static inline void other_cells_free(other_cells *cells) {
    trigon_memory_free(cells->text.data);
    VECTOR_FREE(&cells->places);
    cells->text = (text_buffer){0};
}

#endif
