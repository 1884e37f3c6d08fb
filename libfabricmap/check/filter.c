/* Selecting and silencing findings by code, node and port. */
#include "model/filter.h"

#include "check/absence.h"
#include "check/dictionary.h"
#include "check/places.h"

#include <stdlib.h>
#include <string.h>

/* A term that names a node. */
struct mention {
    struct mention *next;
    const struct term *term;
    struct port_set ports;
};

/* For the places with one label that are not in the fabric. */
struct stand_in {
    const struct fm_node *node;
    bool fails[CODE_LIMIT]; /* a warning or error with this code tells of its loss */
};

struct sieve {
    const struct fm_fabric *fabric;
    struct arena arena;
    struct directory directory;
    struct dictionary by_label;
    ARRAY(const struct stand_in *) stand_ins;
    struct mention **mentions; /* by the index of a node or stand-in */
    const struct term *term;   /* the one being searched */
    struct absent_names absent;
    bool selects;
    /* By code, whatever the places are. */
    bool is_selected[CODE_LIMIT], is_ignored[CODE_LIMIT];
    /* By code, the furthest-reaching claim of any term that selects it. */
    enum cut_off cut_off[CODE_LIMIT];
    bool is_wanted[CODE_LIMIT];
};

static const struct fm_node *node_of(const struct sieve *sieve, const struct fm_place *place)
{
    const struct fm_node *node = place_node(place, sieve->fabric);
    const struct stand_in *stand_in =
        node ? NULL : dictionary_find(&sieve->by_label, key_of_text(place->label));
    return stand_in ? stand_in->node : node;
}

static struct stand_in *stand_in_for(struct sieve *sieve, const struct fm_place *place)
{
    struct stand_in *stand_in = dictionary_enter(&sieve->by_label, &sieve->arena,
                                                 key_of_text(place->label), sizeof *stand_in);
    if (!stand_in || stand_in->node)
        return stand_in;
    stand_in->node = directory_add_stand_in(&sieve->directory, place);
    return stand_in->node && ARRAY_PUSH(sieve->stand_ins, stand_in) ? stand_in : NULL;
}

static bool add_stand_ins(struct sieve *sieve, const struct fm_finding *finding)
{
    for (const struct fm_place *place = finding->places; place; place = place->next) {
        if (place_node(place, sieve->fabric))
            continue;
        struct stand_in *stand_in = stand_in_for(sieve, place);
        if (!stand_in)
            return false;
        stand_in->fails[code_index(finding->code)] |=
            finding->severity >= FM_SEVERITY_WARNING && strcmp(finding->code, "node-absent") != 0;
    }
    return true;
}

/* A node that has gone needs no finding of its absence if the term selects one that fails. */
static bool is_accounted_for(const struct sieve *sieve, const struct fm_node *node)
{
    size_t present = fm_fabric_node_count(sieve->fabric);
    for (size_t code = 0; node->index >= present && code < CODE_LIMIT; code++)
        if (sieve->term->codes[code] && sieve->stand_ins.items[node->index - present]->fails[code])
            return true;
    return node->index < present;
}

static bool add_mention(const struct fm_node *node, const struct port_set *ports, void *user)
{
    struct sieve *sieve = user;
    struct mention **first = &sieve->mentions[node->index];
    if (!*first || (*first)->term != sieve->term) {
        struct mention *mention = arena_alloc(&sieve->arena, sizeof *mention);
        sieve->directory.out_of_memory |= !mention;
        if (!mention)
            return false;
        *mention = (struct mention){.next = *first, .term = sieve->term};
        *first = mention;
    }
    port_set_merge(&(*first)->ports, ports);
    return is_accounted_for(sieve, node);
}

static void claim(struct sieve *sieve, const struct term *term, enum cut_off cut_off)
{
    for (size_t code = 0; code < CODE_LIMIT; code++)
        if (term->codes[code] && cut_off > sieve->cut_off[code])
            sieve->cut_off[code] = cut_off;
}

static bool search_term(struct sieve *sieve, const struct term *term, bool may_hide_nodes,
                        struct fm_error *error)
{
    bool selects = term->action == FM_FILTER_ONLY;
    sieve->selects |= selects;
    for (size_t code = 0; code < CODE_LIMIT; code++) {
        sieve->is_wanted[code] |= term->codes[code] && selects;
        (selects ? sieve->is_selected : sieve->is_ignored)[code] |=
            term->codes[code] && !term->nodes;
    }
    size_t absent = sieve->absent.mentions;
    sieve->term = term;
    struct node_search search = {&sieve->directory, add_mention, sieve,
                                 .absent = selects ? &sieve->absent : NULL,
                                 .all_may_be_absent = may_hide_nodes};
    if (term->nodes && !search_nodes(&search, term->nodes, error))
        return false;
    if (sieve->absent.mentions > absent)
        claim(sieve, term, CUT_OFF_ANYWHERE);
    return true;
}

/* A host that is there may still have lost an adapter to a fault that does not name it. */
static bool claim_for_hosts(struct sieve *sieve)
{
    struct check check = {.fabric = sieve->fabric};
    bool ok = facts_gather(&check);
    FOR_EACH_NODE (node, sieve->fabric)
        for (const struct mention *mention = sieve->mentions[node->index]; ok && mention;
             mention = mention->next)
            if (mention->term->action == FM_FILTER_ONLY && mention->ports.whole)
                claim(sieve, mention->term, host_cut_off(&check, node));
    facts_free(&check);
    return ok;
}

static bool prepare(struct sieve *sieve, const struct fm_filter *filter,
                    const struct fm_findings *findings, struct fm_error *error)
{
    bool may_hide_nodes = false;
    const struct fm_finding *finding;
    for (size_t i = 0; (finding = fm_findings_get(findings, i)); i++) {
        may_hide_nodes |= finding_cuts_off(finding, sieve->fabric, CUT_OFF_ANYWHERE);
        if (!add_stand_ins(sieve, finding))
            return fm_fail_memory(error);
    }
    sieve->mentions =
        arena_alloc(&sieve->arena, (sieve->directory.node_count + 1) * sizeof(struct mention *));
    if (!sieve->mentions)
        return fm_fail_memory(error);
    for (size_t i = 0; i < filter->terms.count; i++)
        if (!search_term(sieve, &filter->terms.items[i], may_hide_nodes, error))
            return false;
    return !sieve->selects || !may_hide_nodes || claim_for_hosts(sieve) || fm_fail_memory(error);
}

static bool is_named(const struct sieve *sieve, enum fm_filter_action action, size_t code,
                     const struct fm_place *place)
{
    const struct fm_node *node = node_of(sieve, place);
    for (const struct mention *mention = node ? sieve->mentions[node->index] : NULL; mention;
         mention = mention->next) {
        /* What is wrong with a whole node concerns each port, but one port cannot excuse it. */
        bool has_port = place->port < 0 ? mention->ports.whole || action == FM_FILTER_ONLY
                                        : port_set_has(&mention->ports, (unsigned)place->port);
        if (mention->term->action == action && mention->term->codes[code] && has_port)
            return true;
    }
    return false;
}

static bool any_is_selected(const struct sieve *sieve, size_t code, const struct fm_place *place)
{
    while (place && !is_named(sieve, FM_FILTER_ONLY, code, place))
        place = place->next;
    return place != NULL;
}

static bool is_selected(const struct sieve *sieve, const struct fm_finding *finding, size_t code)
{
    /* What is wrong with the SM, or with no place in particular, concerns every node. */
    bool concerns_all = !finding->places || check_codes[code].family == FM_RULES_SM ||
                        strcmp(finding->code, "master-changed") == 0;
    /* Whatever codes were selected, none of them could be looked for on an absent node. */
    bool is_absence = strcmp(finding->code, "node-absent") == 0;
    return !sieve->selects || sieve->is_selected[code] || is_absence ||
           (concerns_all && sieve->is_wanted[code]) ||
           any_is_selected(sieve, code, finding->places) ||
           any_is_selected(sieve, code, finding->affected) ||
           finding_cuts_off(finding, sieve->fabric, sieve->cut_off[code]);
}

/* Whether the next place is the far end of this one's cable, or was before one left the fabric. */
static bool starts_cable(const struct fm_place *place, const struct fm_fabric *fabric)
{
    const struct fm_place *next = place->next;
    if (!next || place->port < 0 || next->port < 0)
        return false;
    const struct fm_port *port = place_port(place, fabric);
    const struct fm_port *other = place_port(next, fabric);
    return !port || !other || port->peer == other;
}

static bool is_ignored(const struct sieve *sieve, const struct fm_finding *finding, size_t code)
{
    if (sieve->is_ignored[code] || !finding->places)
        return sieve->is_ignored[code];
    /* These list nothing but pairs of ends, whatever is plugged into them now. */
    bool in_pairs = strncmp(finding->code, "cable-", strlen("cable-")) == 0;
    for (const struct fm_place *place = finding->places; place; place = place->next) {
        bool named = is_named(sieve, FM_FILTER_IGNORE, code, place);
        if ((in_pairs && place->next) || starts_cable(place, sieve->fabric)) {
            place = place->next;
            named |= is_named(sieve, FM_FILTER_IGNORE, code, place);
        }
        if (!named)
            return false;
    }
    return true;
}

static bool keeps_as(const struct sieve *sieve, const struct fm_finding *finding, const char *name)
{
    size_t code = code_index(name);
    return !check_codes[code].name ||
           (is_selected(sieve, finding, code) && !is_ignored(sieve, finding, code));
}

/* A cause stays for as long as one of the findings that it stands for would have. */
static bool keep(const struct fm_finding *finding, void *user)
{
    for (const char *const *code = finding->explains; *code; code++)
        if (keeps_as(user, finding, *code))
            return true;
    return keeps_as(user, finding, finding->code);
}

static void free_sieve(struct sieve *sieve)
{
    dictionary_clear(&sieve->by_label);
    free(sieve->stand_ins.items);
    absent_names_free(&sieve->absent);
    directory_close(&sieve->directory);
    arena_free(&sieve->arena);
}

/* Whether to keep a finding is decided only once that of absent nodes is among them. */
static bool sift(const struct fm_filter *filter, struct fm_findings *findings,
                 const struct fm_fabric *fabric, bool *added_absence, struct fm_error *error)
{
    struct sieve sieve = {.fabric = fabric};
    bool ok =
        directory_open(&sieve.directory, fabric, error) && prepare(&sieve, filter, findings, error);
    if (ok && added_absence && sieve.absent.list.count) {
        report_absent(findings, &sieve.absent, fabric);
        *added_absence = true;
    } else if (ok) {
        fm_findings_filter(findings, keep, &sieve);
    }
    free_sieve(&sieve);
    return ok;
}

bool fm_filter_apply(const struct fm_filter *filter, struct fm_findings *findings,
                     const struct fm_fabric *fabric, struct fm_error *error)
{
    if (!filter->terms.count)
        return true;
    struct fm_fabric *joined;
    if (!fm_fabric_join_planes(fabric, &joined, error))
        return false;
    fabric = joined ? joined : fabric;
    bool added_absence = false;
    bool ok = sift(filter, findings, fabric, &added_absence, error) &&
              (!added_absence || sift(filter, findings, fabric, NULL, error)) &&
              fm_findings_finish(findings, error);
    fm_fabric_free(joined);
    return ok;
}
