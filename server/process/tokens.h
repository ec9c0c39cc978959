/* Bearer tokens, from flags and files. Nothing here puts a token into a message. */
#ifndef TRIGON_SERVER_PROCESS_TOKENS_H
#define TRIGON_SERVER_PROCESS_TOKENS_H

#include "server/process/settings.h"
#include "server/process/values.h"

#include <stdbool.h>
#include <stddef.h>

/* Both fill an access_token, once. White space around the token is dropped. */
value_reader value_token;
value_reader value_token_file;

/* The time taken depends on the lengths alone. `presented` may be NULL. */
bool token_matches(const access_token *token, const char *presented);

#endif
