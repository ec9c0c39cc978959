/* The rows of events or totals that answer a CSV file. */
#ifndef TRIGON_API_TRACK_CSV_REPLY_H
#define TRIGON_API_TRACK_CSV_REPLY_H

#include "api/handlers/track/job.h"

/* Follows the job's tracks, which `source` has read, and sends the whole reply. A track's filter is its cells
 * of `where_each`, each followed by a zero byte. */
trigon_status csv_reply_send(track_job *job, const point_job *source, text_buffer *reply);

#endif
