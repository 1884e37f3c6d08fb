#include <fabricmap/devices.h>

#include "base/memory.h"

#include <dirent.h>
#include <endian.h>
#include <fcntl.h>
#include <infiniband/umad.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct fm_devices {
    struct arena arena;
    const struct fm_device *first;
    bool out_of_memory;
};

static const char *keep(struct fm_devices *all, const char *text, size_t most)
{
    char *copy = arena_copy_text(&all->arena, text, strnlen(text, most));
    all->out_of_memory |= !copy;
    return copy ? fm_text_clean(copy) : "";
}

static void add_port(struct fm_devices *all, struct fm_device *device, const umad_port_t *from)
{
    struct fm_device_port *port = arena_alloc(&all->arena, sizeof *port);
    all->out_of_memory |= !port;
    if (!port)
        return;
    *port = (struct fm_device_port){
        .next = device->ports,
        .device = device,
        .number = from->portnum,
        .state = from->state,
        .physical_state = from->phys_state,
        .gbps = from->rate,
        .lid = from->base_lid,
        .lmc = from->lmc,
        .sm_lid = from->sm_lid,
        .capabilities = be32toh(from->capmask),
        .guid = be64toh(from->port_guid),
        .link_layer = keep(all, from->link_layer, sizeof from->link_layer),
    };
    device->ports = port;
}

static void describe(struct fm_devices *all, struct fm_device *device)
{
    umad_ca_t from = {0};
    device->readable = umad_get_ca(device->name, &from) >= 0;
    if (!device->readable)
        return;
    device->type = from.node_type;
    device->port_count = from.numports;
    device->model = keep(all, from.ca_type, sizeof from.ca_type);
    device->firmware = keep(all, from.fw_ver, sizeof from.fw_ver);
    device->hardware = keep(all, from.hw_ver, sizeof from.hw_ver);
    device->guid = be64toh(from.node_guid);
    device->system_guid = be64toh(from.system_guid);
    for (int number = UMAD_CA_MAX_PORTS; number-- > 0;)
        if (from.ports[number])
            add_port(all, device, from.ports[number]);
    umad_release_ca(&from);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

struct fm_devices *fm_devices_read(struct fm_error *error)
{
    struct fm_devices *all = calloc(1, sizeof *all);
    struct dirent **entries = NULL;
    for (int i = all ? scandir(SYS_INFINIBAND, &entries, is_visible, by_name) : 0; i-- > 0;) {
        struct fm_device *device = arena_alloc(&all->arena, sizeof *device);
        all->out_of_memory |= !device;
        if (device) {
            *device = (struct fm_device){all->first, keep(all, entries[i]->d_name, NAME_MAX),
                                         .readable = false};
            describe(all, device);
            all->first = device;
        }
        free(entries[i]);
    }
    free(entries);
    if (all && !all->out_of_memory)
        return all;
    fm_devices_free(all);
    fm_fail_memory(error);
    return NULL;
}

void fm_devices_free(struct fm_devices *devices)
{
    if (devices)
        arena_free(&devices->arena);
    free(devices);
}

const struct fm_device *fm_devices_first(const struct fm_devices *devices)
{
    return devices->first;
}

const struct fm_device *fm_devices_find(const struct fm_devices *devices, const char *name,
                                        struct fm_error *error)
{
    struct fm_label names = {""};
    for (const struct fm_device *device = devices->first; device; device = device->next) {
        if (strcmp(device->name, name) == 0)
            return device;
        names = fm_label_format("%s%s%s", names.text, *names.text ? ", " : "", device->name);
    }
    fm_fail(error, FM_ERROR_INPUT, "no device is called '%s'; this host has %s", name,
            *names.text ? names.text : "none");
    return NULL;
}

const struct fm_device_port *fm_device_find_port(const struct fm_device *device, const char *number,
                                                 struct fm_error *error)
{
    uint64_t wanted;
    bool is_number = fm_number_parse(number, 0, 0, FM_MAX_PORT, &wanted);
    for (const struct fm_device_port *port = device->ports; is_number && port; port = port->next)
        if (port->number == wanted)
            return port;
    fm_fail(error, FM_ERROR_INPUT, "%s has no port '%s'; its last is %u", device->name, number,
            device->port_count);
    return NULL;
}

struct fm_label fm_device_port_file(const struct fm_device_port *port, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, SYS_INFINIBAND "/%s/ports/%u/%s", port->device->name, port->number,
             name);
    struct fm_label line = {""};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return line;
    if (read(file, line.text, sizeof line.text - 1) > 0)
        line.text[strcspn(line.text, "\n")] = '\0';
    close(file);
    fm_text_clean(line.text);
    return line;
}
