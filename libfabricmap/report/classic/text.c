#include "report/classic/text.h"

#include "model/boards.h"

#include <private/labels.h>

#include <infiniband/mad.h>
#include <inttypes.h>

struct fm_label classic_name(const struct fm_name_map *names, const struct fm_node *node)
{
    const char *mapped = fm_name_map_find(names, node->guid);
    if (mapped)
        return fm_label_format("%s", mapped);
    const uint8_t *raw = fm_node_attribute(node, FM_ATTR_NODE_DESCRIPTION, NULL);
    if (raw || !node->description)
        return ascii_description(raw);
    /* In a topology file it may have come from a name map, which allows more. */
    struct fm_label name = fm_label_format("%s", node->description);
    fm_text_clean(name.text);
    return name;
}

const char *classic_type_name(enum fm_node_type type)
{
    if (type == FM_NODE_SWITCH)
        return "Switch";
    return type == FM_NODE_ROUTER ? "Router" : "Channel Adapter";
}

struct fm_rate classic_rate(const struct fm_port *port)
{
    const uint8_t *info = fm_port_attribute(port, FM_ATTR_PORT_INFO, NULL);
    if (!info)
        return fm_link_rate(port);
    return fm_rate_active(info, fm_port_capabilities(port),
                          fm_port_attribute(port, FM_ATTR_MELLANOX_PORT_INFO, NULL));
}

static struct fm_label width_text(struct fm_rate rate)
{
    return rate.lanes ? fm_label_format("%uX", rate.lanes)
                      : fm_label_format("undefined (%u)", rate.width_code);
}

static struct fm_label speed_text(struct fm_rate rate)
{
    if (rate.speed == FM_SPEED_FDR10)
        return fm_label_format("10.0 Gbps (FDR10)");
    if (!rate.speed)
        return fm_label_format("undefined (%u)", rate.speed_code & 0x0f);
    rate.lanes = 1;
    /* In integers, since the caller's locale may have a decimal comma. */
    unsigned scaled = (unsigned)(fm_rate_signal_gbps(rate) * 100000);
    unsigned fraction = scaled % 100000;
    int digits = 5;
    for (; digits > 1 && fraction % 10 == 0; digits--)
        fraction /= 10;
    return fm_label_format("%u.%0*u Gbps", scaled / 100000, digits, fraction);
}

static struct fm_label value_name(enum MAD_FIELDS field, uint32_t value)
{
    struct fm_label name = {""};
    mad_dump_val(field, name.text, sizeof name.text, &value);
    return name;
}

static uint8_t highest_bit(uint32_t set)
{
    return set ? (uint8_t)(31 - __builtin_clz(set)) : 0;
}

/* "(Could be 4X Could be 53.125 Gbps)", by what both ends support. */
static void write_potential(FILE *stream, const struct fm_port *port)
{
    struct fm_rate rate = classic_rate(port);
    struct fm_rate_set near = fm_port_rates_supported(port);
    struct fm_rate_set far = fm_port_rates_supported(port->peer);
    struct fm_rate best = {.lanes = highest_bit(near.widths & far.widths),
                           .speed = highest_bit(near.speeds & far.speeds)};
    fputc('(', stream);
    if (best.lanes && best.lanes != rate.lanes)
        fprintf(stream, "Could be %s", width_text(best).text);
    fputc(' ', stream);
    if (best.speed == FM_SPEED_FDR10 && rate.speed == FM_SPEED_QDR)
        fputs("Could be FDR10 (Found link at QDR but expected speed is FDR10)", stream);
    else if (rate.speed && best.speed > rate.speed)
        fprintf(stream, "Could be %s",
                best.speed == FM_SPEED_FDR10 ? "FDR10" : speed_text(best).text);
    fputc(')', stream);
}

static void write_state(FILE *stream, const struct fm_port *port, unsigned flags)
{
    struct fm_label state = value_name(IB_PORT_STATE_F, port->state);
    struct fm_label physical = value_name(IB_PORT_PHYS_STATE_F, port->physical_state);
    if (port->state == FM_PORT_DOWN) {
        fprintf(stream, "(%20s/%8s)", state.text, physical.text);
        return;
    }
    struct fm_rate rate = classic_rate(port);
    fprintf(stream, "(%3s %18s %6s/%8s)", width_text(rate).text, speed_text(rate).text, state.text,
            physical.text);
    const uint8_t *info = fm_port_attribute(port, FM_ATTR_PORT_INFO, NULL);
    if (flags & LINK_TEXT_TIMERS)
        fprintf(stream, " (HOQ:%" PRIu64 " VL_Stall:%" PRIu64 ")",
                fm_field_get(info, FM_PORT_INFO_HOQ_LIFE),
                fm_field_get(info, FM_PORT_INFO_VL_STALL_COUNT));
}

static struct fm_label external_label(const struct fm_port *port)
{
    unsigned number = board_external_port(port);
    return number ? fm_label_format("%u", number) : (struct fm_label){""};
}

void classic_write_link(FILE *stream, const struct fm_name_map *names, const struct fm_port *port,
                        unsigned flags)
{
    const struct fm_port *peer = port->peer;
    fprintf(stream, "%6d%*u[%2s] ==", classic_number(port->lid), flags & LINK_TEXT_TERSE ? 4 : 5,
            port->number, external_label(port).text);
    write_state(stream, port, flags);
    fputs("==>  ", stream);
    if (peer) {
        if (flags & LINK_TEXT_PEER_GUID)
            fprintf(stream, "0x%016" PRIx64 " ", peer->guid);
        fprintf(stream, "%6d %4u[%2s] \"%s\" ", classic_number(peer->lid), peer->number,
                external_label(peer).text, classic_name(names, peer->node).text);
        write_potential(stream, port);
    } else if (port->state == FM_PORT_DOWN || flags & LINK_TEXT_TERSE) {
        fputs("           [  ] \"\" ( )", stream);
    } else {
        fputs("    \"Port not available\"", stream);
    }
    fputc('\n', stream);
}
