/* Totals as JSON, CSV or GeoJSON. */
#ifndef TRIGON_API_AGGREGATE_REPLY_H
#define TRIGON_API_AGGREGATE_REPLY_H

#include "api/handlers/aggregate/totals.h"
#include "api/handlers/points/driver.h"

/* Writes the totals of each of the job's layers in the format that it asks, and ends the response. */
trigon_status aggregate_reply_send(const point_job *job, const layer_totals *totals, text_buffer *reply);

#endif
