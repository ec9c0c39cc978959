/* The log: one JSON object a line, on standard error. Thread-safe. */
#ifndef TRIGON_SERVER_PROCESS_LOG_H
#define TRIGON_SERVER_PROCESS_LOG_H

#include <jansson.h>

/* Writes time, level and message, then the members of `fields`, whose reference it takes. NULL is fine. */
void log_info(const char *message, json_t *fields);
void log_error(const char *message, json_t *fields);

/* A JSON string for text from outside. Where that is not UTF-8, "?" stands for each byte above 127. */
json_t *log_text(const char *text);

#endif
