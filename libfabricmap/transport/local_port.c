#include "transport/local_port.h"

#include "base/memory.h"

#include <dirent.h>
#include <endian.h>
#include <errno.h>
#include <infiniband/umad.h>
#include <private/port_roles.h>
#include <private/remedy.h>
#include <stdio.h>
#include <string.h>

struct candidate {
    struct fm_local_port port;
    bool ethernet;
    bool gmp_only;
    enum fm_port_role role;
};

struct candidates {
    ARRAY(struct candidate) list;
    struct fm_label devices;    /* all their names, for messages */
    struct fm_label unreadable; /* the name of one that could not be read */
};

static struct candidate describe(const char *device, const umad_port_t *port)
{
    struct candidate candidate = {
        .port = {.number = port->portnum,
                 .guid = be64toh(port->port_guid),
                 .gid_prefix = be64toh(port->gid_prefix),
                 .lid = (uint16_t)port->base_lid,
                 .sm_lid = (uint16_t)port->sm_lid,
                 .sm_sl = (uint8_t)port->sm_sl,
                 .state = (uint8_t)port->state,
                 .physical_state = (uint8_t)port->phys_state},
        .ethernet =
            strcmp(port->link_layer, "InfiniBand") != 0 && strcmp(port->link_layer, "IB") != 0,
        .gmp_only = be32toh(port->capmask) & FM_PORT_CAP_SM_DISABLED,
    };
    snprintf(candidate.port.device, sizeof candidate.port.device, "%s", device);
    return candidate;
}

static bool add_device(struct candidates *all, const char *device)
{
    all->devices =
        fm_label_format("%s%s%s", all->devices.text, *all->devices.text ? ", " : "", device);
    umad_ca_t adapter;
    errno = 0;
    if (umad_get_ca(device, &adapter) < 0) {
        all->unreadable = fm_label_format("%s", device);
        return errno != ENOMEM;
    }
    bool ok = true;
    for (int number = 0; ok && number < UMAD_CA_MAX_PORTS; number++)
        if (adapter.ports[number])
            ok = ARRAY_PUSH(all->list, describe(device, adapter.ports[number]));
    umad_release_ca(&adapter);
    return ok;
}

static int by_name(const void *left, const void *right)
{
    const struct fm_local_port *a = &((const struct candidate *)left)->port;
    const struct fm_local_port *b = &((const struct candidate *)right)->port;
    int order = fm_name_compare(a->device, b->device);
    return order ? order : COMPARE(a->number, b->number);
}

static bool assign_roles(struct candidates *all)
{
    struct port_roles roles;
    if (!port_roles_read("/sys", &roles))
        return false;
    for (size_t i = 0; i < all->list.count; i++) {
        struct candidate *each = &all->list.items[i];
        each->role = port_roles_find(&roles, each->port.device, each->port.number)->role;
    }
    free(roles.items);
    return true;
}

static bool list_ports(struct candidates *all)
{
    /* libibumad prints warnings of its own where there is no such folder. */
    DIR *folder = opendir(SYS_INFINIBAND);
    if (!folder)
        return errno != ENOMEM;
    closedir(folder);

    errno = 0;
    struct umad_device_node *devices = umad_get_ca_device_list();
    bool ok = devices || errno != ENOMEM;
    for (struct umad_device_node *device = devices; ok && device; device = device->next)
        ok = add_device(all, device->ca_name);
    umad_free_ca_device_list(devices);
    ARRAY_SORT(all->list, by_name);
    return ok && assign_roles(all);
}

/*
 * The best comes last. A port that manages NVLink is Active under an SM of its own, and would pass
 * for a healthy fabric, so even a port that is down comes before it. A port without SMPs can still
 * ask the SA and read counters.
 */
enum fitness {
    OTHER_DEVICE,
    OTHER_PORT,
    ETHERNET,
    OMNI_PATH,
    NVLINK_NO_SMPS,
    NVLINK,
    DOWN_NO_SMPS,
    DOWN,
    LINK_UP_NO_SMPS,
    ACTIVE_NO_SMPS,
    LINK_UP,
    ACTIVE,
};

static enum fitness fitness_by_state(const struct candidate *candidate)
{
    const struct fm_local_port *port = &candidate->port;
    bool no_smps = candidate->role == FM_ROLE_NO_SMPS;
    if (port->state == FM_PORT_ACTIVE)
        return no_smps ? ACTIVE_NO_SMPS : ACTIVE;
    /* A virtual function that is Down still shows the link of its physical one. */
    if (no_smps)
        return port->state > FM_PORT_DOWN ? LINK_UP_NO_SMPS : DOWN_NO_SMPS;
    /* Port 0 is a switch's own, and has no physical link. */
    return port->physical_state == FM_PHYSICAL_LINK_UP || port->number == 0 ? LINK_UP : DOWN;
}

static enum fitness fitness_of(const struct candidate *candidate, const struct fm_options *options)
{
    const struct fm_local_port *port = &candidate->port;
    if (*options->device && strcmp(options->device, port->device) != 0)
        return OTHER_DEVICE;
    if (options->port && options->port != port->number)
        return OTHER_PORT;
    if (candidate->ethernet)
        return ETHERNET;
    if (candidate->role == FM_ROLE_OMNI_PATH && !*options->device)
        return OMNI_PATH;
    if (candidate->role == FM_ROLE_NVLINK)
        return candidate->gmp_only ? NVLINK_NO_SMPS : NVLINK;
    return fitness_by_state(candidate);
}

static bool explain_no_device(const struct candidates *all, const struct fm_options *options,
                              struct fm_error *error)
{
    if (!*all->devices.text)
        return fm_fail(error, FM_ERROR_LOCAL,
                       "this host has no InfiniBand device; load the adapter's driver and ib_umad, "
                       "or use a simulated fabric with 'fabricmap sim'");
    if (!*options->device || strcmp(options->device, all->unreadable.text) == 0)
        return fm_fail(error, FM_ERROR_LOCAL,
                       "device %s cannot be read in " SYS_INFINIBAND "; see dmesg for its driver",
                       all->unreadable.text);
    return fm_fail(error, FM_ERROR_LOCAL, "no usable device is called '%s'; this host has %s",
                   options->device, all->devices.text);
}

static bool explain(const struct candidates *all, const struct candidate *best,
                    const struct fm_options *options, struct fm_error *error)
{
    enum fitness fitness = best ? fitness_of(best, options) : OTHER_DEVICE;
    if (fitness == OTHER_DEVICE)
        return explain_no_device(all, options, error);
    const struct fm_local_port *port = &best->port;
    if (fitness == OTHER_PORT)
        return fm_fail(error, FM_ERROR_LOCAL, "%s has no port %u",
                       *options->device ? options->device : "this host", options->port) ||
               error_set_remedy(error, REMEDY_ANY_PORT);
    bool was_chosen = *options->device || options->port;
    fm_fail(error, FM_ERROR_LOCAL, "%s port %u is %s, which has no InfiniBand management; %s",
            port->device, port->number, fitness == ETHERNET ? "Ethernet (RoCE)" : "Omni-Path",
            was_chosen ? "choose another"
                       : "this host has no InfiniBand port, so run this on one that has");
    return error_set_remedy(error, was_chosen ? REMEDY_OTHER_PORT : REMEDY_NONE);
}

/* The other half of a split port has the same GUID. Of several planes, one that is up is taken. */
static const struct candidate *half_for(const struct candidates *all, const struct candidate *best,
                                        bool gmp_only)
{
    const struct candidate *half = best;
    for (size_t i = 0; best->gmp_only != gmp_only && i < all->list.count; i++) {
        const struct candidate *other = &all->list.items[i];
        if (other->gmp_only == gmp_only && !other->ethernet && other->port.guid &&
            other->port.guid == best->port.guid &&
            (half == best || fitness_by_state(other) > fitness_by_state(half)))
            half = other;
    }
    return half;
}

static bool choose(const struct candidates *all, const struct fm_options *options,
                   struct port_choice *choice, struct fm_error *error)
{
    const struct candidate *best = NULL;
    for (size_t i = 0; i < all->list.count; i++)
        if (!best || fitness_of(&all->list.items[i], options) > fitness_of(best, options))
            best = &all->list.items[i];
    /* A port that is down can still be asked about itself. */
    if (!best || fitness_of(best, options) <= OMNI_PATH)
        return explain(all, best, options, error);
    choice->gmp = half_for(all, best, true)->port;
    choice->smp = half_for(all, best, false)->port;
    choice->gmp.split = half_for(all, best, true) != half_for(all, best, false);
    return true;
}

bool local_port_choose(const struct fm_options *options, struct port_choice *choice,
                       struct fm_error *error)
{
    struct candidates all = {0};
    bool ok = list_ports(&all) ? choose(&all, options, choice, error) : fm_fail_memory(error);
    free(all.list.items);
    return ok;
}
