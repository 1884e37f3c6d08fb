/* The --ignore term that silences a finding, ready to be pasted into a shell. */
#include "base/hostlist.h"
#include "check/places.h"
#include "check/rules/vacancies.h"
#include "model/findings.h"

#include <ctype.h>
#include <stdlib.h>

/* The nodes that a term names with the same ports. */
struct clause {
    const char *ports; /* " port 41-44", or "" */
    ARRAY(const char *) names;
};

/* A node chooses its own name. A number would pass for a port or a LID. */
static bool is_plain(const char *name)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
    return isalpha((unsigned char)*name) && !name[strspn(name, plain)];
}

static struct fm_label term_for(const struct fm_node *node)
{
    struct fm_label name = fm_node_host(node);
    /* The chips of a director all have its name. */
    const char *chip = is_switch(node) ? strchr(node->name, '/') : NULL;
    bool is_unique = !fm_node_has_factory_name(node) &&
                     strcmp(fm_node_label(node).text, node->name) == 0 &&
                     (!chip || strcmp(chip, "/U1") == 0);
    return is_unique && is_plain(name.text) ? name : fm_guid_label(node->guid);
}

static const char *ports_text(struct check *check, struct group ports)
{
    const char *text = " port ";
    for (const char *joint = ""; ports.count; joint = ",") {
        struct group row = take_ports(&ports, IN_A_ROW);
        text = keep_evidence(check, "%s%s%u", text, joint, row.members->port->number);
        if (row.count > 1)
            text = keep_evidence(check, "%s-%u", text, row.members[row.count - 1].port->number);
    }
    return text;
}

/* Ports apply to one item of a list, so each item repeats them. */
static const char *add_clause(struct check *check, const char *term, struct clause *clause)
{
    char *list = NULL;
    size_t size;
    FILE *stream = clause->names.count ? open_memstream(&list, &size) : NULL;
    if (stream)
        hostlist_write(clause->names.items, clause->names.count, stream);
    bool written = check_allocated(check, stream && fclose(stream) == 0 && list);
    for (const char *item = list; written && *item; item += *item == ',') {
        size_t length = strcspn(item, "[,");
        length = item[length] == '[' ? strcspn(item, "]") + 1 : length;
        term = keep_evidence(check, "%s%s%.*s%s", term, *term ? "," : "", (int)length, item,
                             clause->ports);
        item += length;
    }
    free(list);
    free(clause->names.items);
    return term;
}

static void offer(struct check *check, const char *condition, struct suspects *ports)
{
    struct dictionary clauses = {0};
    for (struct group rest = suspects_sort(ports); rest.count;) {
        struct group own = take_ports(&rest, OF_ONE_NODE);
        const struct fm_node *node = own.members->port->node;
        const char *numbers = is_switch(node) ? ports_text(check, own) : "";
        const char *name = keep_evidence(check, "%s", term_for(node).text);
        struct clause *clause =
            dictionary_enter(&clauses, &check->arena, key_of_text(numbers), sizeof *clause);
        if (check_allocated(check, clause && ARRAY_PUSH(clause->names, name)))
            clause->ports = numbers;
    }
    const char *term = "";
    for (struct clause *clause = NULL; (clause = dictionary_next(&clauses, clause));)
        term = add_clause(check, term, clause);
    findings_end_advice(check->findings,
                        keep_evidence(check, "If %s: --ignore '%s:%s'", condition,
                                      findings_newest(check->findings)->code, term));
    dictionary_clear(&clauses);
    free(ports->list.items);
}

void offer_to_ignore_ports(struct check *check)
{
    struct suspects ports = {0};
    for (const struct fm_place *place = findings_newest(check->findings)->places; place;
         place = place->next)
        suspect(check, &ports, (struct suspect){.port = place_port(place, check->fabric)});
    offer(check, "it was removed on purpose", &ports);
}

void offer_to_ignore_hosts(struct check *check, struct group hosts)
{
    struct suspects ports = {0};
    for (size_t i = 0; i < hosts.count; i++)
        suspect(check, &ports, (struct suspect){.port = hosts.members[i].port});
    offer(check, hosts.count == 1 ? "the host is built so" : "these hosts are built so", &ports);
}
