#include "formats/linkinfo/records.h"

#include <ctype.h>

enum { PLANES = 4 };

#define EXAMPLE "3 1[  ] ==( 4X 53.125 Gbps Active/ LinkUp)==> 7 1[  ] \"node1 mlx5_0\" ( )"

bool records_add(struct records *records, const struct linkinfo_heading *new_node,
                 struct linkinfo_row row)
{
    if (new_node && !ARRAY_PUSH(records->nodes, (struct record){*new_node, records->rows.count, 0}))
        return false;
    struct record *record = &records->nodes.items[records->nodes.count - 1];
    row.near.name = record->heading.name;
    record->row_count++;
    return ARRAY_PUSH(records->rows, row);
}

static const struct linkinfo_end *last_end(const struct records *records)
{
    return records->rows.count ? &records->rows.items[records->rows.count - 1].near : NULL;
}

/* A switch has one GUID for all its ports. An adapter's count up with the port number. */
static bool continues_node(const struct linkinfo_end *last, const struct linkinfo_end *end)
{
    return last && end->number > last->number && strcmp(end->name, last->name) == 0 &&
           (end->guid == last->guid || end->guid - last->guid == end->number - last->number);
}

/* The lines of -l give no type. The planes of an XDR adapter share a GUID too, but are few. */
static void infer_type(struct record *record, const struct linkinfo_row *rows)
{
    const struct linkinfo_row *last = &rows[record->row_count - 1];
    bool has_planes = false;
    for (const struct linkinfo_row *row = rows; row <= last; row++)
        has_planes |= row->rate.speed == FM_SPEED_XDR;
    if (last->near.number > PLANES ||
        (last != rows && last->near.guid == rows->near.guid && !has_planes))
        record->heading =
            (struct linkinfo_heading){FM_NODE_SWITCH, rows->near.guid, rows->near.name};
}

/* heading is the one above this row, if no other row lies between. */
static bool add_row(struct records *records, struct text_reader *reader,
                    const struct linkinfo_heading *heading, struct linkinfo_row row)
{
    const struct linkinfo_end *last = last_end(records);
    if (last && records->as_lines != (row.near.name != NULL))
        return READER_FAIL(reader, "the file holds the output of iblinkinfo both with and without "
                                   "-l; keep only one");
    records->as_lines = row.near.name != NULL;
    struct linkinfo_heading of_line = {FM_NODE_ADAPTER, 0, row.near.name};
    if (records->as_lines)
        return records_add(records, continues_node(last, &row.near) ? NULL : &of_line, row) ||
               fm_fail_memory(reader->error);

    const struct linkinfo_heading *own = heading;
    if (!own && last && row.near.number > last->number &&
        (row.near.has_guid || row.near.lid == last->lid))
        own = &records->nodes.items[records->nodes.count - 1].heading;
    if (!own || (own->type == FM_NODE_SWITCH) == row.near.has_guid)
        return READER_FAIL(reader, "this port is listed twice, or the file has lost the Switch or "
                                   "CA line above it");
    return records_add(records, heading, row) || fm_fail_memory(reader->error);
}

bool records_read(struct records *records, struct text_reader *reader)
{
    struct linkinfo_heading heading = {0};
    for (char *line; (line = reader_next_line(reader));) {
        struct linkinfo_row row;
        struct linkinfo_heading next;
        enum line_match match = linkinfo_row_parse(line, &row);
        row.line = reader->input->line;
        if (match == LINE_READ) {
            if (!add_row(records, reader, heading.type ? &heading : NULL, row))
                return false;
            heading.type = FM_NODE_UNKNOWN;
        } else if (match || (isdigit((unsigned char)*line) && reader_in_unfinished_line(reader))) {
            return reader_fail_damaged(reader, EXAMPLE);
        } else if (linkinfo_heading_parse(line, &next)) {
            heading = next;
        } else if (strstr(line, " Attr 0x15:")) {
            records->has_complaints = true;
        }
    }
    for (size_t i = 0; records->as_lines && i < records->nodes.count; i++)
        infer_type(&records->nodes.items[i],
                   &records->rows.items[records->nodes.items[i].first_row]);
    return !heading.type || reader_fail_cut_off(reader);
}
