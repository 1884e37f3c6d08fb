/* A host's devices as text and as JSON. */
#include "rdma/local_host.h"

#include <math.h>
#include <private/cells.h>
#include <private/counter_table.h>
#include <private/labels.h>

static const char *link_layer_name(enum fm_link_layer layer)
{
    static const char *const names[] = {NULL, "InfiniBand", "Ethernet", "Omni-Path"};
    return names[layer];
}

static const char *role_name(enum fm_port_role role)
{
    static const char *const names[] = {NULL, "fabric", "no-smps", "plane", "nvlink", "omni-path"};
    return names[role];
}

/* The link layer, unless that would make the port pass for an ordinary one. */
static struct fm_label kind_label(const struct fm_host_port *port)
{
    if (port->plane_of)
        return fm_label_format("plane of %s", port->plane_of);
    if (port->role == FM_ROLE_NVLINK)
        return fm_label_format("NVLink management");
    const char *layer = link_layer_name(port->link_layer);
    return fm_label_format("%s%s", layer ? layer : "",
                           port->role == FM_ROLE_NO_SMPS ? ", no SMPs" : "");
}

static struct fm_label gid_label(const struct fm_host_gid *gid)
{
    struct fm_label text = {""};
    for (size_t i = 0; i < sizeof gid->bytes; i += 2)
        label_append(&text, ":",
                     fm_label_format("%02x%02x", gid->bytes[i], gid->bytes[i + 1]).text);
    return text;
}

static void add_ports(struct fm_table *table, const struct fm_host_device *device)
{
    for (const struct fm_host_port *port = device->ports; port; port = port->next) {
        add_cell(table, host_port_label(port).text);
        add_cell(table, kind_label(port).text);
        add_cell(table, fm_port_state_name(port->state));
        add_cell(table, fm_physical_state_name(port->physical_state));
        add_cell(table, host_rate_label(port).text);
        add_number(table, port->lid);
        add_number(table, port->sm_lid);
        add_number(table, port->mtu);
        add_cell(table, port->interface);
        add_number(table, port->interface_mtu);
    }
}

static void add_device(struct fm_table *table, const struct fm_host_device *device)
{
    add_cell(table, device->name);
    add_cell(table, device->model);
    add_cell(table, device->board_id);
    add_cell(table, device->firmware);
    add_guid(table, device->guid);
    add_number(table, device->numa_node);
    add_cell(table, device->pci_address);
    if (device->physical_function)
        fm_table_add(table, "VF of %s", device->physical_function);
    else
        add_cell(table, host_pcie_label(device->pcie).text);
}

static void add_gids(struct fm_table *table, const struct fm_host_device *device)
{
    for (const struct fm_host_port *port = device->ports; port; port = port->next) {
        for (const struct fm_host_gid *gid = port->gids; gid; gid = gid->next) {
            add_cell(table, host_port_label(port).text);
            fm_table_add(table, "%u", gid->index);
            add_cell(table, gid_label(gid).text);
            add_cell(table, gid->type);
            add_cell(table, gid->address);
            add_cell(table, gid->interface);
        }
    }
}

static const struct {
    const char *headings[11];
    void (*add_rows)(struct fm_table *table, const struct fm_host_device *device);
} tables[] = {
    {{"PORT", "LAYER", "STATE", "PHYSICAL", "RATE", "LID", "SM", "MTU", "INTERFACE", "IP MTU"},
     add_ports},
    {{"DEVICE", "MODEL", "BOARD", "FIRMWARE", "GUID", "NUMA", "PCI", "PCIE LINK"}, add_device},
    {{"PORT", "INDEX", "GID", "TYPE", "ADDRESS", "INTERFACE"}, add_gids},
};

bool fm_host_write_text(const struct fm_host *host, FILE *stream, struct fm_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && host->devices && i < COUNT_OF(tables); i++) {
        struct fm_table *table = fm_table_new(tables[i].headings, error);
        if (!table)
            return false;
        for (const struct fm_host_device *device = host->devices; device; device = device->next)
            tables[i].add_rows(table, device);
        ok = finish_table(table, false, stream, error);
        fputc('\n', stream);
    }
    return ok;
}

static void write_gids(const struct fm_host_port *port, struct fm_json *json)
{
    fm_json_array(json, "gids");
    for (const struct fm_host_gid *gid = port->gids; gid; gid = gid->next) {
        fm_json_object(json, NULL);
        fm_json_integer(json, "index", gid->index);
        fm_json_text(json, "gid", gid_label(gid).text);
        fm_json_text(json, "type", gid->type);
        fm_json_text(json, "address", gid->address);
        fm_json_text(json, "interface", gid->interface);
        fm_json_end(json);
    }
    fm_json_end(json);
}

static void write_counters(const struct fm_host_port *port, struct fm_json *json)
{
    fm_json_object(json, "counters");
    FOR_EACH_COUNTER (counter)
        if (port->counters && port->counters[counter].bits)
            fm_json_counter(json, counter_facts(counter)->key, port->counters[counter].value);
    fm_json_end(json);
}

static void write_port(const struct fm_host_port *port, struct fm_json *json)
{
    fm_json_object(json, NULL);
    fm_json_integer(json, "port", port->number);
    fm_json_guid(json, "port_guid", port->guid);
    fm_json_text(json, "link_layer", link_layer_name(port->link_layer));
    fm_json_text(json, "role", role_name(port->role));
    fm_json_text(json, "plane_of", port->plane_of);
    fm_json_text(json, "state", fm_port_state_name(port->state));
    fm_json_text(json, "physical_state", fm_physical_state_name(port->physical_state));
    fm_json_rate_keys(json, port->rate);
    fm_json_real(json, "gbps", port->gbps > 0 ? port->gbps : NAN);
    fm_json_integer(json, "lid", port->lid);
    fm_json_integer(json, "lmc", port->lmc);
    fm_json_integer(json, "sm_lid", port->sm_lid);
    fm_json_integer(json, "mtu", port->mtu);
    fm_json_text(json, "interface", port->interface);
    fm_json_integer(json, "interface_mtu", port->interface_mtu);
    write_gids(port, json);
    write_counters(port, json);
    fm_json_end(json);
}

static void write_pcie(const char *key, struct fm_pcie_link link, struct fm_json *json)
{
    if (!json_object_if(json, key, link.lanes))
        return;
    fm_json_real(json, "gigatransfers", link.gigatransfers);
    fm_json_integer(json, "lanes", link.lanes);
    fm_json_end(json);
}

static void write_device(const struct fm_host_device *device, struct fm_json *json)
{
    fm_json_object(json, NULL);
    fm_json_text(json, "name", device->name);
    fm_json_text(json, "description", device->description);
    fm_json_guid(json, "guid", device->guid);
    fm_json_text(json, "model", device->model);
    fm_json_text(json, "board_id", device->board_id);
    fm_json_text(json, "firmware", device->firmware);
    fm_json_text(json, "driver", device->driver);
    fm_json_text(json, "pci_address", device->pci_address);
    fm_json_text(json, "physical_function", device->physical_function);
    fm_json_integer(json, "numa_node", device->numa_node);
    write_pcie("pcie", device->pcie, json);
    write_pcie("pcie_max", device->pcie_max, json);
    fm_json_array(json, "ports");
    for (const struct fm_host_port *port = device->ports; port; port = port->next)
        write_port(port, json);
    fm_json_end(json);
    fm_json_end(json);
}

void fm_host_write_json(const struct fm_host *host, struct fm_json *json)
{
    fm_json_array(json, "devices");
    for (const struct fm_host_device *device = host->devices; device; device = device->next)
        write_device(device, json);
    fm_json_end(json);
    if (host->is_copy)
        fm_json_null(json, "locked_memory");
    else if (host->locked_memory == UINT64_MAX)
        fm_json_text(json, "locked_memory", "unlimited");
    else
        fm_json_counter(json, "locked_memory", host->locked_memory);
}
