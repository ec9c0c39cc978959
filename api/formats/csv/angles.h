/* Degrees as people write them: with a degree sign, a hemisphere, or minutes and seconds. */
#ifndef TRIGON_API_CSV_ANGLES_H
#define TRIGON_API_CSV_ANGLES_H

#include "api/formats/csv/numbers.h"

/* Reads such as 3.7 W, N45°45.6' and 45°45'36". With `is_expected`, 45 45 36 and 45:45:36 count too. *axis is
 * the one that the hemisphere belongs to, and is left alone if there is none. */
bool angle_read(text_span cell, char mark, bool is_expected, cell_number *number, size_t *axis);

#endif
