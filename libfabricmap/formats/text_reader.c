#include "formats/text_reader.h"

#include "formats/topology/terminal_log.h"

char *reader_next_line(struct text_reader *reader)
{
    char *line = input_next_line(reader->input);
    return line ? terminal_log_skip_prompt(line) : NULL;
}

bool reader_in_unfinished_line(const struct text_reader *reader)
{
    return reader->lacks_last_newline && reader->input->position >= reader->input->length;
}

bool reader_fail_cut_off(const struct text_reader *reader)
{
    return READER_FAIL(reader, "the file is cut off here; copy or save it again");
}

bool reader_fail_damaged(const struct text_reader *reader, const char *example)
{
    if (reader_in_unfinished_line(reader))
        return reader_fail_cut_off(reader);
    return READER_FAIL(reader, "this line is damaged or cut short; it should look like: %s",
                       example);
}

struct fm_node *reader_add_node(struct text_reader *reader, enum fm_node_type type, uint64_t guid,
                                unsigned port_count, const char *description)
{
    struct fm_error cause = {0};
    struct fm_node *node = fabric_add_node(reader->fabric, type, guid, port_count, &cause);
    if (node && (!description ||
                 node_set_description(reader->fabric, node, description, strlen(description))))
        return node;
    if (cause.kind == FM_ERROR_INPUT)
        READER_FAIL(reader, "%s", cause.message);
    else
        fm_fail_memory(reader->error);
    return NULL;
}

const struct fm_port *reader_port(struct text_reader *reader, const struct fm_node *node,
                                  unsigned number)
{
    const struct fm_port *port = fm_node_port(node, number);
    if (!port)
        READER_FAIL(reader, "the file contradicts itself: %s has no port %u; its last is %u",
                    node->name, number, node->port_count);
    return port;
}

bool reader_link(struct text_reader *reader, const struct fm_port *near, const struct fm_port *far)
{
    if (near == far)
        return READER_FAIL(reader, "the file contradicts itself: %s leads to the same port",
                           fm_port_label(near).text);
    const struct fm_port *taken = near->peer ? near : far;
    if (taken->peer && near->peer != far)
        return READER_FAIL(reader,
                           "the file contradicts itself: an earlier line links %s to %s; if it "
                           "holds two dumps, keep only one",
                           fm_port_label(taken).text, fm_port_label(taken->peer).text);
    port_link(near, far);
    return true;
}

bool reader_add_gap(struct text_reader *reader, const struct fm_port *port,
                    enum fm_attribute attribute)
{
    struct fm_gap gap = {port->node, port, attribute, .cause = FM_ERROR_NO_ANSWER};
    return fabric_add_gap(reader->fabric, gap) || fm_fail_memory(reader->error);
}

bool reader_add_blank_port(struct text_reader *reader, const struct fm_port *port)
{
    if (port->lid != 0)
        return true;
    port_set_lid(port, FM_UNKNOWN, FM_UNKNOWN);
    return reader_add_gap(reader, fm_port_end_port(port), FM_ATTR_PORT_INFO);
}
