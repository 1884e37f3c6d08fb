/*
 * Reads one JSON object a piece at a time, since a large snapshot would take gigabytes as one tree.
 * cJSON parses the pieces; json-c would drop values in silence when memory runs out.
 */
#ifndef FORMATS_SNAPSHOT_JSON_WALK_H
#define FORMATS_SNAPSHOT_JSON_WALK_H

#include "base/input.h"

#include <cjson/cJSON.h>

/* element lives until this returns; line is where it starts, from 1. */
typedef void json_element_handler(const cJSON *element, unsigned line, void *user);

/*
 * Passes each element of the array under array_key to the handler. Returns an object with all other
 * keys, which the caller deletes, or NULL if the input is not one whole JSON object.
 */
cJSON *json_walk(struct input *input, const char *array_key, json_element_handler *handler,
                 void *user, struct fm_error *error);

#endif
