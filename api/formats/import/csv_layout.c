#include "api/formats/import/csv_layout.h"
#include "api/formats/csv/rows.h"
#include "api/formats/import/signatures.h"
#include "api/limits.h"

#include <ctype.h>

#define SEPARATORS ",;\t|"
#define LEAST_POINT_DIGITS 42

typedef struct {
    trigon_context *context;
    csv_layout *layout;
    trigon_status status;
} column_search;

/* With the wrong separator, a cell has part of a geometry, or a geometry and more. */
static bool is_whole_geometry(text_span cell) {
    if (cell.size == 0 || !signature_is_well_known(cell.data))
        return false;
    if (!isalpha((unsigned char)*cell.data))
        return cell.size >= LEAST_POINT_DIGITS && strspn(cell.data, "0123456789abcdefABCDEF\\x") == cell.size;
    size_t depth = 0;
    for (size_t index = 0; index < cell.size; index++) {
        depth += cell.data[index] == '(';
        if (cell.data[index] == ')' && --depth == 0)
            return index + 1 == cell.size;
    }
    return depth == 0 && toupper((unsigned char)cell.data[cell.size - 1]) == 'Y';
}

static void note_geometry(void *data, size_t column, text_span cell) {
    column_search *search = data;
    if (search->status == TRIGON_OK && is_whole_geometry(cell_trim(cell)))
        search->status = VECTOR_PUSH(search->context, &search->layout->geometry_columns, (uint32_t)column);
}

/* Above the first geometry there may be titles, and rows that have none. The header is the first of the rows
 * there that fill the most cells. */
static trigon_status try_separator(trigon_context *context, text_span text, char separator,
                                   csv_layout *layout) {
    column_search search = {context, layout, TRIGON_OK};
    SCOPED_BY(rows_close)
    row_reader reader = rows_open(context, &charset_utf8, text, separator, note_geometry, &search);
    size_t most_filled = 0;
    for (size_t row = 0; row <= LIMIT_CSV_HEADER_LINES && reader.at < reader.end; row++) {
        const char *begin = reader.at;
        trigon_status status = rows_next(&reader);
        TRY(search.status);
        if (status != TRIGON_OK && status < REFUSAL_FIRST_STATUS)
            return status;
        if (status != TRIGON_OK) { /* a title may have a stray quote */
            layout->geometry_columns.count = 0;
            rows_close(&reader);
            reader = rows_open(context, &charset_utf8,
                               text_between(charset_line_end(&charset_utf8, begin, reader.end), reader.end),
                               separator, note_geometry, &search);
        } else if (layout->geometry_columns.count > 0) {
            if (layout->geometry_columns.items[0] < layout->width)
                layout->separator = separator;
            break;
        } else if (reader.filled > most_filled && *reader.row.data != '#') {
            most_filled = reader.filled;
            layout->header = reader.row;
            layout->width = reader.cells;
        }
    }
    return TRIGON_OK;
}

trigon_status csv_layout_find(trigon_context *context, text_span file, csv_layout *layout) {
    if (memcmp(file.data, "\xEF\xBB\xBF", 3) == 0)
        file = (text_span){file.data + 3, file.size - 3};
    if (strncmp(file.data + (*file.data == '"'), "sep=", 4) == 0) /* Excel's */
        file = text_between(charset_line_end(&charset_utf8, file.data, file.data + file.size),
                            file.data + file.size);
    for (const char *separator = SEPARATORS; *separator; separator++) {
        SCOPED_BY(csv_layout_free) csv_layout tried = {0};
        TRY(try_separator(context, file, *separator, &tried));
        if (tried.separator && (!layout->separator || tried.width > layout->width)) {
            csv_layout beaten = *layout;
            *layout = tried;
            tried = beaten;
        }
    }
    return TRIGON_OK;
}

void csv_layout_free(csv_layout *layout) {
    VECTOR_FREE(&layout->geometry_columns);
}
