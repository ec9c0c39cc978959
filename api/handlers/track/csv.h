/* A CSV file of fixes, answered with a CSV file of events or totals. */
#ifndef TRIGON_API_TRACK_CSV_H
#define TRIGON_API_TRACK_CSV_H

#include "api/handlers/track/job.h"

trigon_status csv_tracks_answer(track_job *job);

#endif
