/* Cells of tables and values of JSON, in which what is unknown stays empty or null. */
#ifndef PRIVATE_CELLS_H
#define PRIVATE_CELLS_H

#include <fabricmap/json.h>
#include <fabricmap/table.h>
#include <fabricmap/text.h>

static inline void add_cell(struct fm_table *table, const char *text)
{
    fm_table_add(table, "%s", text ? text : "");
}

static inline void add_number(struct fm_table *table, int64_t number)
{
    add_cell(table, number < 0 ? "" : fm_label_format("%jd", (intmax_t)number).text);
}

static inline void add_guid(struct fm_table *table, uint64_t guid)
{
    add_cell(table, guid ? fm_guid_label(guid).text : "");
}

/* Writes a table, and frees it. It fails on the NULL of a table that could not be made. */
static inline bool finish_table(struct fm_table *table, bool csv, FILE *stream,
                                struct fm_error *error)
{
    bool ok = table && (csv ? fm_table_write_csv : fm_table_write_text)(table, stream, error);
    fm_table_free(table);
    return ok;
}

static inline void json_known_text(struct fm_json *json, const char *key, const char *text)
{
    fm_json_text(json, key, text && *text ? text : NULL);
}

/* Opens an object if it is present, and else writes null. Returns whether it is present. */
static inline bool json_object_if(struct fm_json *json, const char *key, bool is_present)
{
    (is_present ? fm_json_object : fm_json_null)(json, key);
    return is_present;
}

static inline void json_port(struct fm_json *json, const char *key, const struct fm_port *port)
{
    if (!json_object_if(json, key, port))
        return;
    fm_json_port_keys(json, port);
    fm_json_end(json);
}

/* A port with its node's type and its LID, as keys of the open object or as an object. */
static inline void json_link_end_keys(struct fm_json *json, const struct fm_port *port)
{
    fm_json_port_keys(json, port);
    fm_json_text(json, "type", fm_node_type_name(port->node->type));
    fm_json_integer(json, "lid", port->lid);
}

static inline void json_link_end(struct fm_json *json, const char *key, const struct fm_port *port)
{
    if (!json_object_if(json, key, port))
        return;
    json_link_end_keys(json, port);
    fm_json_end(json);
}

#endif
