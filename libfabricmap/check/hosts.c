/* The hosts to take out of service. */
#include "check/places.h"
#include "model/codes.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct hosts {
    struct arena arena;
    ARRAY(const char *) names;
    size_t unnamed;
};

/* A node chooses its own name, and the list goes to a shell and to Slurm, for which ALL is a word.
 */
static bool is_safe(const char *name)
{
    for (const char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && (at == name || !strchr("-_.", *at)))
            return false;
    return *name && strcasecmp(name, "all") != 0;
}

static bool add_host(struct hosts *hosts, const struct fm_node *node)
{
    if (node->type != FM_NODE_ADAPTER)
        return true;
    struct fm_label host = fm_node_host(node);
    bool named_by_guid = strcmp(host.text, fm_guid_label(node->guid).text) == 0;
    if (named_by_guid || fm_node_has_factory_name(node) || !is_safe(host.text)) {
        hosts->unnamed++;
        return true;
    }
    const char *name = arena_copy_text(&hosts->arena, host.text, strlen(host.text));
    return name && ARRAY_PUSH(hosts->names, name);
}

static bool add_hosts_of(struct hosts *hosts, const struct fm_place *place,
                         const struct fm_fabric *fabric)
{
    for (; place; place = place->next) {
        const struct fm_node *node = place_node(place, fabric);
        struct fm_node absent = absent_node(place);
        if (!add_host(hosts, node ? node : &absent))
            return false;
    }
    return true;
}

/* A port is followed by its former peer if a baseline names that. */
static size_t nameless_peers(const struct fm_finding *finding, const struct fm_fabric *fabric)
{
    size_t count = 0;
    for (const struct fm_place *place = finding->places; place; place = place->next)
        count += place_node(place, fabric) && (!place->next || place_node(place->next, fabric));
    for (const struct fm_place *place = finding->affected; place && count; place = place->next)
        count--;
    return count;
}

/* A host that a finding affects has a link that is of little or no use now, whatever the severity.
 */
static bool collect(struct hosts *hosts, const struct fm_findings *findings,
                    const struct fm_fabric *fabric)
{
    const struct fm_finding *finding;
    for (size_t i = 0; (finding = fm_findings_get(findings, i)); i++) {
        enum fm_severity least = check_codes[code_index(finding->code)].blames_cable;
        if (!least || finding->severity < FM_SEVERITY_WARNING)
            continue;
        if (strcmp(finding->code, "peer-silent") == 0)
            hosts->unnamed += nameless_peers(finding, fabric);
        if (!add_hosts_of(hosts, finding->affected, fabric) ||
            (finding->severity >= least && !add_hosts_of(hosts, finding->places, fabric)))
            return false;
    }
    return true;
}

static int by_name(const void *a, const void *b)
{
    return fm_name_compare(*(const char *const *)a, *(const char *const *)b);
}

static char *join(struct hosts *hosts)
{
    ARRAY_SORT(hosts->names, by_name);
    const char **names = hosts->names.items;
    size_t size = 1;
    for (size_t i = 0; i < hosts->names.count; i++)
        size += strlen(names[i]) + 1;
    char *list = calloc(1, size);
    for (size_t i = 0, used = 0; list && i < hosts->names.count; i++)
        if (!i || strcmp(names[i - 1], names[i]) != 0)
            used += snprintf(list + used, size - used, "%s%s", i ? "," : "", names[i]);
    return list;
}

char *fm_check_faulty_hosts(const struct fm_findings *findings, const struct fm_fabric *fabric,
                            size_t *unnamed, struct fm_error *error)
{
    struct hosts hosts = {0};
    char *list = collect(&hosts, findings, fabric) ? join(&hosts) : NULL;
    *unnamed = hosts.unnamed;
    free(hosts.names.items);
    arena_free(&hosts.arena);
    if (!list)
        fm_fail_memory(error);
    return list;
}
