/*
 * Streams one JSON object in fabricmap's conventions: a value that was not read is null, GUIDs and
 * 64-bit counters are strings, and all text is valid UTF-8. key is NULL inside an array. A failure
 * is kept for fm_json_close.
 */
#ifndef FABRICMAP_JSON_H
#define FABRICMAP_JSON_H

#include <fabricmap/fabric.h>
#include <stdio.h>

FM_BEGIN_DECLS

struct fm_json;

/* Opens the top object and writes "schema": 1. The caller ends with fm_json_close. */
struct fm_json *fm_json_open(FILE *stream, struct fm_error *error);

/*
 * Ends whatever is open, and frees the writer. The stream stays open. Fails if memory ran out on
 * the way; the caller checks the stream for failed writes.
 */
bool fm_json_close(struct fm_json *json, struct fm_error *error);

/* Open an object or a list, and end the one that was opened last. */
void fm_json_object(struct fm_json *json, const char *key);
void fm_json_array(struct fm_json *json, const char *key);
void fm_json_end(struct fm_json *json);

void fm_json_null(struct fm_json *json, const char *key);
void fm_json_bool(struct fm_json *json, const char *key, bool value);
void fm_json_text(struct fm_json *json, const char *key, const char *text); /* NULL is null */
void fm_json_integer(struct fm_json *json, const char *key, int64_t value); /* below 0 is null */
void fm_json_real(struct fm_json *json, const char *key, double value);     /* NaN is null */
void fm_json_guid(struct fm_json *json, const char *key, uint64_t guid);    /* 0 is null */

/* As a string, since many readers of JSON round a number of 64 bits. */
void fm_json_counter(struct fm_json *json, const char *key, uint64_t value);

/*
 * Adds "node", "guid" and "port" to the open object; "panel", where a switch's panel has another
 * label than the number; and "port_guid", unless it is a switch's port.
 */
void fm_json_port_keys(struct fm_json *json, const struct fm_port *port);

/* Adds "width" and "speed". */
void fm_json_rate_keys(struct fm_json *json, struct fm_rate rate);

/* Adds "complete", and "unread" with a line of text for each gap. */
void fm_json_gap_keys(struct fm_json *json, const struct fm_fabric *fabric);

FM_END_DECLS
#endif
