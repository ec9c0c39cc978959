/* Writing cells that a spreadsheet reads as the text or number that they are. */
#ifndef TRIGON_API_CSV_CELLS_H
#define TRIGON_API_CSV_CELLS_H

#include "api/base/text.h"

typedef struct cell_style {
    char separator, decimal_mark;
    bool keeps_formulas;
} cell_style;

/* Each writes a separator and then the cell, in quotes if it needs them. Text that would start a formula gets
 * an apostrophe in front, unless the style keeps formulas. A number is given as JSON writes it. */
void cell_write_text(text_buffer *out, cell_style style, text_span text);
void cell_write_number(text_buffer *out, cell_style style, text_span number);
void cell_write_double(text_buffer *out, cell_style style, double number);
void cell_write_empty(text_buffer *out, cell_style style, size_t count);

#endif
