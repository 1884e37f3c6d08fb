/* Writes the subset of ibnetdiscover's text that ibsim reads rightly. */
#include "formats/ibsim/plan.h"

#include <inttypes.h>
#include <string.h>

enum { MELLANOX = 0x2c9, CONNECTX3 = 0x1003, SWITCHX = 0xc738 };

static int lid_of(const struct fm_port *port)
{
    return port->lid > 0 ? port->lid : 0;
}

static int lmc_of(const struct fm_port *port)
{
    return port->lmc > 0 ? port->lmc : 0;
}

/* These are PortInfo's masks of what is enabled: the given speed and all below it. */
static unsigned speed_mask(enum fm_speed speed)
{
    return speed >= FM_SPEED_QDR ? 7 : (1U << (speed - FM_SPEED_SDR + 1)) - 1;
}

static unsigned extended_speed_mask(enum fm_speed speed)
{
    return speed < FM_SPEED_FDR ? 0 : (1U << (speed - FM_SPEED_FDR + 1)) - 1;
}

static unsigned width_mask(unsigned lanes)
{
    static const uint8_t masks[] = {[1] = 1, [2] = 16, [4] = 3, [8] = 4, [12] = 11};
    return masks[lanes];
}

static enum fm_speed fastest_speed(const struct fm_fabric *fabric)
{
    enum fm_speed fastest = FM_SPEED_SDR;
    for (const struct fm_port *end = NULL; (end = fm_fabric_next_link(fabric, end));)
        if (ibsim_rate(end).speed > fastest)
            fastest = ibsim_rate(end).speed;
    return fastest;
}

/* The far end's description is left out, since ibsim takes any '=' here for an option. */
static void write_port(const struct fm_ibsim *ibsim, const struct fm_port *port, FILE *stream)
{
    struct fm_rate rate = ibsim_rate(port);
    fprintf(stream, "[%u]\t\"%s\"[%u]", port->number, fm_ibsim_id(ibsim, port->peer->node),
            port->peer->number);
    /* ibsim ignores a router's comment, and a rate below FDR leaves the default extended speeds. */
    if (port->node->type == FM_NODE_ROUTER)
        fprintf(stream, " w=%u s=%u", width_mask(rate.lanes), speed_mask(rate.speed));
    if (port->node->type == FM_NODE_ROUTER || rate.speed < FM_SPEED_FDR)
        fprintf(stream, " e=%u", extended_speed_mask(rate.speed));
    fputs("\t# ", stream);
    if (port->node->type != FM_NODE_SWITCH)
        fprintf(stream, "lid %d lmc %d ", lid_of(port), lmc_of(port));
    fprintf(stream, "\"\" lid %d %s\n", lid_of(port->peer), fm_rate_label(rate).text);
}

static bool has_fdr10(const struct fm_node *node)
{
    for (unsigned number = 1; number <= node->port_count; number++) {
        const struct fm_port *port = fm_node_port(node, number);
        if (port->peer && ibsim_rate(port).speed == FM_SPEED_FDR10)
            return true;
    }
    return false;
}

static void write_model(const struct fm_node *node, FILE *stream)
{
    int32_t vendor = node->vendor_id > 0 ? node->vendor_id : 0;
    int32_t device = node->device_id > 0 ? node->device_id : 0;
    /* Tools ask only certain models whether QDR is really FDR10. */
    if (!device && has_fdr10(node)) {
        vendor = MELLANOX;
        device = node->type == FM_NODE_SWITCH ? SWITCHX : CONNECTX3;
    }
    fprintf(stream, "\nvendid=0x%x\ndevid=0x%x\n", vendor, device);
    if (node->system_guid)
        fprintf(stream, "sysimgguid=0x%" PRIx64 "\n", node->system_guid);
}

static void write_node(const struct fm_ibsim *ibsim, const struct fm_node *node, FILE *stream)
{
    static const struct {
        const char *guid_key, *keyword;
    } words[] = {[FM_NODE_UNKNOWN] = {"caguid", "Ca"},
                 [FM_NODE_ADAPTER] = {"caguid", "Ca"},
                 [FM_NODE_SWITCH] = {"switchguid", "Switch"},
                 [FM_NODE_ROUTER] = {"rtguid", "Rt"}};
    struct fm_label description = ibsim_description(node);
    const char *quote = strchr(description.text, '"') ? "" : "\"";
    write_model(node, stream);
    fprintf(stream, "%s=0x%" PRIx64 "\n%s\t%u \"%s\"\t# %s%s%s", words[node->type].guid_key,
            fm_ibsim_unique_guid(ibsim, node), words[node->type].keyword,
            node->port_count ? node->port_count : 1, fm_ibsim_id(ibsim, node), quote,
            description.text, quote);
    if (node->type == FM_NODE_SWITCH)
        fprintf(stream, " %s port 0 lid %d lmc %d", node->enhanced_port0 == 1 ? "enhanced" : "base",
                lid_of(fm_node_port(node, 0)), lmc_of(fm_node_port(node, 0)));
    fputc('\n', stream);
    for (unsigned number = 1; number <= node->port_count; number++)
        if (fm_node_port(node, number)->peer)
            write_port(ibsim, fm_node_port(node, number), stream);
}

static void write_repeated_guid(const struct fm_ibsim *ibsim, const struct fm_node *node,
                                FILE *stream)
{
    if (node->guid && node->guid != fm_ibsim_unique_guid(ibsim, node))
        fprintf(stream, "\ndo Guid \"%s\" 0x%" PRIx64 "\n", fm_ibsim_id(ibsim, node), node->guid);
}

static void write_others(const struct fm_ibsim *ibsim, bool switches, FILE *stream)
{
    for (size_t i = 0; i < fm_fabric_node_count(ibsim->fabric); i++) {
        const struct fm_node *node = fm_fabric_node(ibsim->fabric, i);
        if (node != ibsim->first && (node->type == FM_NODE_SWITCH) == switches)
            write_node(ibsim, node, stream);
    }
}

void fm_ibsim_write(const struct fm_ibsim *ibsim, FILE *stream)
{
    enum fm_speed fastest = fastest_speed(ibsim->fabric);
    fprintf(stream,
            "# For ibsim, written by fabricmap. A port without a cable has these rates enabled:\n"
            "width=%u\nspeed=%u\nextspeed=%u\n",
            width_mask(2) | width_mask(4), speed_mask(fastest), extended_speed_mask(fastest));
    /* ibsim searches its nodes from the top for every cable, and most cables lead to a switch. */
    write_node(ibsim, ibsim->first, stream);
    write_others(ibsim, true, stream);
    write_others(ibsim, false, stream);
    for (size_t i = 0; i < fm_fabric_node_count(ibsim->fabric); i++)
        write_repeated_guid(ibsim, fm_fabric_node(ibsim->fabric, i), stream);
}
