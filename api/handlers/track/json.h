/* Tracks as JSON, with their states. */
#ifndef TRIGON_API_TRACK_JSON_H
#define TRIGON_API_TRACK_JSON_H

#include "api/handlers/track/job.h"

/* The reader of the option `tracks`, whose target is a track_job. */
trigon_status json_tracks_read(json_scanner *scanner, void *job);
trigon_status json_tracks_answer(track_job *job);

#endif
