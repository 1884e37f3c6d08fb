#include <fabricmap/json.h>

#include "base/memory.h"

#include <private/panel.h>

#include <cjson/cJSON.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Down to LINE_DEPTH each value starts a line, so a list has one record on each line. */
enum { MAX_DEPTH = 32, LINE_DEPTH = 2 };

/* Escapes at most double clean text; this holds the quotes, or a number. */
enum { SPELLING_MARGIN = 64 };

/* cJSON spells the values. Only the nesting is written here, so no fabric is held as a tree. */
struct fm_json {
    FILE *stream;
    char closers[MAX_DEPTH];
    int depth;
    bool empty; /* the innermost container has no value yet */
    bool failed;
    ARRAY(char) text, spelled; /* of one value, kept to spare an allocation for each */
};

static bool make_room(struct fm_json *json, size_t text_length)
{
    json->failed |= !array_reserve(&json->text.items, &json->text.capacity, text_length + 1, 1) ||
                    !array_reserve(&json->spelled.items, &json->spelled.capacity,
                                   2 * text_length + SPELLING_MARGIN, 1);
    return !json->failed;
}

static void put_value(struct fm_json *json, cJSON *value)
{
    char *spelled = json->spelled.items;
    json->failed |= !cJSON_PrintPreallocated(value, spelled, (int)json->spelled.capacity, false);
    if (!json->failed)
        fputs_unlocked(spelled, json->stream);
}

/* Keys and numbers are most of the text, and need neither cleaning nor escapes. */
static bool is_plain(const char *text)
{
    while (*text >= ' ' && *text <= '~' && *text != '"' && *text != '\\')
        text++;
    return !*text;
}

static void put_raw(struct fm_json *json, const char *text)
{
    for (; *text; text++)
        putc_unlocked(*text, json->stream);
}

static void put_text(struct fm_json *json, const char *text)
{
    if (is_plain(text)) {
        put_raw(json, "\"");
        put_raw(json, text);
        put_raw(json, "\"");
        return;
    }
    size_t length = strlen(text);
    if (!make_room(json, length))
        return;
    char *clean = fm_text_clean(memcpy(json->text.items, text, length + 1));
    put_value(json, &(cJSON){.type = cJSON_String, .valuestring = clean});
}

static void start_value(struct fm_json *json, const char *key)
{
    if (!json->empty)
        put_raw(json, json->depth > LINE_DEPTH ? ", " : ",");
    if (json->depth <= LINE_DEPTH)
        fprintf(json->stream, "\n%*s", 2 * json->depth, "");
    json->empty = false;
    if (key) {
        put_text(json, key);
        put_raw(json, ": ");
    }
}

static void open_container(struct fm_json *json, const char *brackets)
{
    if (json->depth == MAX_DEPTH) {
        json->failed = true;
        return;
    }
    fputc_unlocked(brackets[0], json->stream);
    json->closers[json->depth++] = brackets[1];
    json->empty = true;
}

struct fm_json *fm_json_open(FILE *stream, struct fm_error *error)
{
    struct fm_json *json = calloc(1, sizeof *json);
    if (!json) {
        fm_fail_memory(error);
        return NULL;
    }
    json->stream = stream;
    open_container(json, "{}");
    fm_json_integer(json, "schema", 1);
    return json;
}

bool fm_json_close(struct fm_json *json, struct fm_error *error)
{
    while (json->depth)
        fm_json_end(json);
    fputc_unlocked('\n', json->stream);
    bool failed = json->failed;
    free(json->text.items);
    free(json->spelled.items);
    free(json);
    return !failed || fm_fail_memory(error);
}

void fm_json_object(struct fm_json *json, const char *key)
{
    start_value(json, key);
    open_container(json, "{}");
}

void fm_json_array(struct fm_json *json, const char *key)
{
    start_value(json, key);
    open_container(json, "[]");
}

void fm_json_end(struct fm_json *json)
{
    if (!json->depth)
        return;
    if (json->depth-- <= LINE_DEPTH && !json->empty)
        fprintf(json->stream, "\n%*s", 2 * json->depth, "");
    fputc_unlocked(json->closers[json->depth], json->stream);
    json->empty = false;
}

void fm_json_null(struct fm_json *json, const char *key)
{
    start_value(json, key);
    put_raw(json, "null");
}

void fm_json_bool(struct fm_json *json, const char *key, bool value)
{
    start_value(json, key);
    put_raw(json, value ? "true" : "false");
}

void fm_json_text(struct fm_json *json, const char *key, const char *text)
{
    start_value(json, key);
    if (text)
        put_text(json, text);
    else
        put_raw(json, "null");
}

void fm_json_integer(struct fm_json *json, const char *key, int64_t value)
{
    start_value(json, key);
    if (value >= 0)
        fprintf(json->stream, "%" PRId64, value);
    else
        put_raw(json, "null");
}

void fm_json_real(struct fm_json *json, const char *key, double value)
{
    start_value(json, key);
    if (isfinite(value) && make_room(json, 0))
        put_value(json, &(cJSON){.type = cJSON_Number, .valuedouble = value});
    else
        put_raw(json, "null");
}

void fm_json_guid(struct fm_json *json, const char *key, uint64_t guid)
{
    fm_json_text(json, key, guid ? fm_guid_label(guid).text : NULL);
}

void fm_json_counter(struct fm_json *json, const char *key, uint64_t value)
{
    start_value(json, key);
    fprintf(json->stream, "\"%" PRIu64 "\"", value);
}

void fm_json_port_keys(struct fm_json *json, const struct fm_port *port)
{
    fm_json_text(json, "node", port->node->name);
    fm_json_guid(json, "guid", port->node->guid);
    fm_json_integer(json, "port", port->number);
    struct fm_label panel = panel_text(port);
    if (*panel.text)
        fm_json_text(json, "panel", panel.text);
    if (port->node->type != FM_NODE_SWITCH)
        fm_json_guid(json, "port_guid", port->guid);
}

void fm_json_rate_keys(struct fm_json *json, struct fm_rate rate)
{
    fm_json_text(json, "width", rate.lanes || rate.width_code ? fm_width_label(rate).text : NULL);
    fm_json_text(json, "speed", rate.speed || rate.speed_code ? fm_speed_label(rate).text : NULL);
}

void fm_json_gap_keys(struct fm_json *json, const struct fm_fabric *fabric)
{
    fm_json_bool(json, "complete", !fm_fabric_gap_count(fabric));
    fm_json_array(json, "unread");
    for (size_t i = 0; i < fm_fabric_gap_count(fabric); i++)
        fm_json_text(json, NULL, fm_gap_label(fm_fabric_gap(fabric, i)).text);
    fm_json_end(json);
}
