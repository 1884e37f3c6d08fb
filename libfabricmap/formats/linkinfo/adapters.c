/*
 * Adapters that only the rows of their switches mention. A far end that could be a switch gets no
 * record here, so that a file which lacks a switch is refused.
 */
#include "formats/linkinfo/records.h"

#include "model/hardware.h"

enum { MOST_ADAPTER_PORTS = 2 };

struct row_list {
    ARRAY(struct linkinfo_row) rows;
};

static int compare_nodes(const struct linkinfo_end *a, const struct linkinfo_end *b)
{
    int order = strcmp(a->name, b->name);
    return order ? order : COMPARE(a->lid, b->lid);
}

static int compare_near_ends(const void *left, const void *right)
{
    return compare_nodes(&((const struct linkinfo_row *)left)->near,
                         &((const struct linkinfo_row *)right)->near);
}

static bool has_adapter_name(const char *name)
{
    const char *blank = strchr(name, ' ');
    return (blank && adapter_device_length(blank + 1)) || strstr(name, "ConnectX") ||
           strstr(name, "Aggregation Node");
}

/* A file of one switch may come from -S, and then its far ends include other switches. */
static bool could_be_adapter(const struct records *records, const struct linkinfo_end *end)
{
    if (!end->number || end->number > MOST_ADAPTER_PORTS)
        return false;
    return records->nodes.count > 1 ? strncmp(end->name, "MF0;", strlen("MF0;")) != 0
                                    : has_adapter_name(end->name);
}

/* Gives each such far end a row of its own, sorted by name and LID. */
static bool turn_rows_round(const struct records *records, struct row_list *turned)
{
    struct row_list switches = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < records->nodes.count; i++)
        ok = ARRAY_PUSH(switches.rows, records->rows.items[records->nodes.items[i].first_row]);
    ARRAY_SORT(switches.rows, compare_near_ends);
    for (size_t i = 0; ok && switches.rows.count && i < records->rows.count; i++) {
        struct linkinfo_row row = records->rows.items[i];
        row.near = row.far;
        row.far = records->rows.items[i].near;
        if (could_be_adapter(records, &row.near) &&
            !bsearch(&row, switches.rows.items, switches.rows.count, sizeof row, compare_near_ends))
            ok = ARRAY_PUSH(turned->rows, row);
    }
    free(switches.rows.items);
    ARRAY_SORT(turned->rows, compare_near_ends);
    return ok;
}

/* Two ports are one adapter's if no other has their name. Only a switch's ports share a LID. */
static bool add_namesakes(struct records *records, const struct linkinfo_row *rows, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (rows[i].near.lid && rows[i].near.lid == rows[i - 1].near.lid &&
            rows[i].near.number != rows[i - 1].near.number)
            return true;
    struct linkinfo_heading heading = {FM_NODE_ADAPTER, 0, rows->near.name};
    if (count == MOST_ADAPTER_PORTS && rows[0].near.number != rows[1].near.number) {
        size_t first = rows[0].near.number > rows[1].near.number;
        return records_add(records, &heading, rows[first]) &&
               records_add(records, NULL, rows[1 - first]);
    }
    for (size_t i = 0; i < count; i++)
        if (!records_add(records, &heading, rows[i]))
            return false;
    return true;
}

bool records_add_adapters(struct records *records)
{
    for (size_t i = 0; i < records->nodes.count; i++)
        if (records->nodes.items[i].heading.type != FM_NODE_SWITCH)
            return true;
    struct row_list turned = {0};
    bool ok = turn_rows_round(records, &turned);
    const struct linkinfo_row *rows = turned.rows.items;
    for (size_t start = 0, end = 0; ok && start < turned.rows.count; start = end) {
        while (end < turned.rows.count && strcmp(rows[start].near.name, rows[end].near.name) == 0)
            end++;
        ok = add_namesakes(records, rows + start, end - start);
    }
    free(turned.rows.items);
    return ok;
}
