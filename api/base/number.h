/* Doubles to and from decimal text, correctly rounded. */
#ifndef TRIGON_API_BASE_NUMBER_H
#define TRIGON_API_BASE_NUMBER_H

#ifdef __cplusplus
extern "C" {
#endif

#define NUMBER_MAX_BYTES 32

/* Reads a number from the start of the range and returns its end, or NULL if there is none. The byte at
 * `end` must not continue the number. Overflow gives an infinity and underflow gives zero. */
const char *number_parse(const char *begin, const char *end, double *value);

/* Writes the shortest text that reads back as `value`, and returns its end. */
char *number_format(char *out, double value);
char *number_format_whole(char *out, unsigned value);

#ifdef __cplusplus
}
#endif
#endif
