#include "formats/linkinfo/records.h"
#include "formats/text_reader.h"
#include "formats/topology/link_ends.h"

struct builder {
    struct text_reader *reader;
    struct records records;
    struct link_ends ends;
};

bool linkinfo_recognises(char *line)
{
    struct linkinfo_row row;
    return linkinfo_row_parse(line, &row) == LINE_READ;
}

/* Without -l, a row gives only the name and the LID of its far end. */
static const char *id_of(struct builder *builder, const struct linkinfo_end *end)
{
    struct fm_label id =
        builder->records.as_lines
            ? fm_label_format("%.200s [%s]", end->name, fm_guid_label(end->guid).text)
            : fm_label_format("%.200s (LID %d)", end->name, end->lid);
    return arena_copy_text(&builder->ends.arena, id.text, strlen(id.text));
}

static bool add_link_end(struct builder *builder, const struct fm_port *port,
                         const struct linkinfo_row *row, const char *id)
{
    struct text_reader *reader = builder->reader;
    struct link_end end = {.port = port,
                           .id = id,
                           .peer_id = id_of(builder, &row->far),
                           .peer_number = row->far.number,
                           .line = row->line};
    if (!end.peer_id)
        return fm_fail_memory(reader->error);
    struct fm_error cause;
    if (link_ends_add(&builder->ends, &end, &cause))
        return true;
    if (cause.kind == FM_ERROR_INPUT && !builder->records.as_lines && !row->near.lid &&
        !row->far.lid)
        return READER_FAIL(reader,
                           "several nodes are called \"%s\" and have no LID, so their links "
                           "cannot be told apart; save the fabric with 'iblinkinfo -l'",
                           row->near.name);
    if (reader->error)
        *reader->error = cause;
    return false;
}

static bool add_port(struct builder *builder, const struct fm_node *node,
                     const struct linkinfo_row *row, bool is_first)
{
    struct text_reader *reader = builder->reader;
    struct fm_port *port = port_edit(fm_node_port(node, row->near.number));
    if (is_first || node->type != FM_NODE_SWITCH) {
        port_set_guid(port, node->type == FM_NODE_SWITCH ? node->guid : row->near.guid);
        port_set_lid(port, row->near.lid, FM_UNKNOWN);
    }
    port->state = (uint8_t)row->state;
    port->physical_state = (uint8_t)row->physical_state;
    port->rate = row->rate;
    const char *id = id_of(builder, &row->near);
    if (!id)
        return fm_fail_memory(reader->error);
    if (!link_ends_add_node(&builder->ends, id, node, reader->error))
        return false;
    if (!row->state && !row->physical_state &&
        !(reader_add_gap(reader, port, FM_ATTR_PORT_INFO) && reader_add_blank_port(reader, port)))
        return false;
    if (row->far.number)
        return add_link_end(builder, port, row, id);
    return !fm_port_is_up(port) || reader_add_gap(reader, port, FM_ATTR_NODE_INFO);
}

/* A port that gave no PortInfo has no row. Without a complaint, the user has filtered it out. */
static bool add_unlisted_ports(struct builder *builder, const struct fm_node *node)
{
    for (unsigned number = 1; number <= node->port_count; number++) {
        const struct fm_port *port = fm_node_port(node, number);
        if (!port->state && !reader_add_gap(builder->reader, port, FM_ATTR_PORT_INFO))
            return false;
    }
    return true;
}

static bool add_node(struct builder *builder, const struct record *record)
{
    struct text_reader *reader = builder->reader;
    const struct linkinfo_row *rows = builder->records.rows.items + record->first_row;
    const struct linkinfo_heading *heading = &record->heading;
    reader->input->line = rows->line;
    const struct fm_node *node =
        reader_add_node(reader, heading->type, heading->guid,
                        rows[record->row_count - 1].near.number, heading->name);
    if (!node)
        return false;
    /* An adapter's node GUID is not given, so a blank description leaves its port's as its name. */
    if (!heading->guid && !*heading->name &&
        !node_set_name(reader->fabric, node, fm_guid_label(rows->near.guid).text))
        return fm_fail_memory(reader->error);
    for (size_t i = 0; i < record->row_count; i++)
        if (!add_port(builder, node, &rows[i], i == 0))
            return false;
    return !builder->records.has_complaints || node->type != FM_NODE_SWITCH ||
           add_unlisted_ports(builder, node);
}

static bool lists_only_down_ports(const struct records *records)
{
    for (size_t i = 0; i < records->rows.count; i++)
        if (records->rows.items[i].state != FM_PORT_DOWN)
            return false;
    return records->nodes.count && records->nodes.items->heading.type == FM_NODE_SWITCH;
}

static bool build(struct builder *builder)
{
    struct text_reader *reader = builder->reader;
    if (lists_only_down_ports(&builder->records))
        return READER_FAIL(reader, "the file lists only ports that are down: it is cut off, or was "
                                   "saved with 'iblinkinfo -d'");
    if (!records_add_adapters(&builder->records))
        return fm_fail_memory(reader->error);
    for (size_t i = 0; i < builder->records.nodes.count; i++)
        if (!add_node(builder, &builder->records.nodes.items[i]))
            return false;
    return link_ends_finish(&builder->ends, reader->fabric, reader->error);
}

bool linkinfo_read(struct text_reader *reader)
{
    struct builder builder = {reader, .ends = {.file_name = reader->input->name}};
    bool ok = records_read(&builder.records, reader) && build(&builder);
    link_ends_free(&builder.ends);
    free(builder.records.nodes.items);
    free(builder.records.rows.items);
    return ok;
}
