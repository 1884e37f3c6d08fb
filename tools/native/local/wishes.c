#include "native/local/wishes.h"

#include "cli/filter.h"

#include <private/expected_rate.h>
#include <private/place_search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A device is "mlx5_0" here, and on the fabric has its description or is "node07 mlx5_0". */
struct aliases {
    struct fm_label full_name;
    struct fm_place places[3];
};

/* device is NULL if place is no device that the host has. */
static const struct fm_place *aliases_of(struct aliases *aliases, const struct wishes *wishes,
                                         const struct fm_host_device *device, struct fm_place place)
{
    const char *host = wishes->host_name.text;
    aliases->full_name =
        fm_label_format("%s%s%s", host, *host && *place.node ? " " : "", place.node);
    const char *names[] = {aliases->full_name.text, place.node,
                           device && device->description ? device->description : place.node};
    place.next = NULL;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        place.node = place.label = names[i];
        aliases->places[i] = place;
        place.next = &aliases->places[i];
    }
    return place.next;
}

#define THIS_HOST ((struct fm_place){.node = "", .port = FM_UNKNOWN})

static bool is_named_by(struct wishes *wishes, const char *expectation,
                        const struct fm_place *places)
{
    char *nodes = strndup(expectation, strrchr(expectation, '=') - expectation);
    bool named = false;
    wishes->failed |= nodes ? !nodes_name_any(nodes, places, &named, &wishes->cli->error)
                            : !fm_fail_memory(&wishes->cli->error);
    free(nodes);
    return named;
}

/* The last value that names the places; failing that, the last that names nothing, or NULL. */
static const char *expectation_for(struct wishes *wishes, const char *option,
                                   const struct fm_place *places)
{
    const char *named = NULL;
    const char *general = NULL;
    const char *text;
    for (int at = 0; (text = cli_next_value(wishes->cli, option, &at));) {
        if (!strchr(text, '='))
            general = text;
        else if (is_named_by(wishes, text, places))
            named = text;
    }
    return named ? named : general;
}

static const char *rate_for(const struct fm_host_port *port, void *user)
{
    struct wishes *wishes = user;
    const struct fm_host_device *device = port->device;
    struct aliases aliases;
    struct fm_place place = {.node = device->name,
                             .guid = device->guid,
                             .port_guid = port->guid,
                             .port = (int32_t)port->number};
    const char *text =
        expectation_for(wishes, "expect", aliases_of(&aliases, wishes, device, place));
    return text ? expected_value(text) : NULL;
}

static bool read_expectations(struct wishes *wishes, struct fm_host_options *options)
{
    struct cli *cli = wishes->cli;
    const char *text;
    for (int at = 0; (text = cli_next_value(cli, "expect", &at));)
        if (!expected_rate_parse(text, &(struct stated_rate){0}, &cli->error))
            return false;
    for (int at = 0; (text = cli_next_value(cli, "expect-ports", &at));)
        if (!expected_ports_parse(text, &(unsigned){0}, &cli->error))
            return false;
    options->expected_rate = rate_for;
    options->expected_rate_user = wishes;
    struct aliases aliases;
    text = expectation_for(wishes, "expect-ports", aliases_of(&aliases, wishes, NULL, THIS_HOST));
    return !wishes->failed &&
           (!text || expected_ports_parse(text, &options->expected_ports, &cli->error));
}

bool wishes_read(struct wishes *wishes, struct fm_host_options *options)
{
    char *name = wishes->host_name.text;
    if (!options->sysfs && gethostname(name, sizeof wishes->host_name.text - 1) == 0)
        name[strcspn(name, ".")] = '\0';
    wishes->filter = fm_filter_new(&wishes->cli->error);
    return cli_read_filter(wishes->cli, wishes->filter) && read_expectations(wishes, options);
}

static bool ignores(struct wishes *wishes, const char *code, struct fm_place place)
{
    const struct fm_host_device *device = fm_host_devices(wishes->host);
    while (device && strcmp(device->name, place.node) != 0)
        device = device->next;
    struct aliases aliases;
    return fm_filter_ignores(wishes->filter, code, aliases_of(&aliases, wishes, device, place));
}

static bool keep(const struct fm_finding *finding, void *user)
{
    if (ignores(user, finding->code, THIS_HOST))
        return false;
    const struct fm_place *place = finding->places;
    while (place && ignores(user, finding->code, *place))
        place = place->next;
    return place || !finding->places;
}

bool wishes_silence(struct wishes *wishes, const struct fm_host *host, struct fm_findings *findings)
{
    wishes->host = host;
    fm_findings_filter(findings, keep, wishes);
    return !wishes->failed;
}
