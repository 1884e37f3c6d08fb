/* Keeps the findings that touch a job, and says whom each touches. */
#include "check/paths/job.h"

#include "check/groups.h"
#include "check/places.h"
#include "model/codes.h"
#include "model/findings.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROLES_OUT = ROLE_SENDS_OUT | ROLE_RECEIVES_OUT,
    ROLES_BACK = ROLE_SENDS_BACK | ROLE_RECEIVES_BACK,
    ROLES_OF_PATHS = ROLE_AMONG | ROLES_OUT | ROLES_BACK,
};

struct verdict {
    struct check *check;
    const struct party *party;
    uint8_t *roles; /* of the next finding */
    size_t left_out;
};

static unsigned all_roles(const struct verdict *verdict)
{
    unsigned roles = 0;
    for (size_t i = 0; i < verdict->party->hosts.count; i++)
        roles |= verdict->roles[i];
    return roles;
}

/* Whether each host that has the first role has the second. */
static bool implies(const struct verdict *verdict, unsigned first, unsigned second)
{
    for (size_t i = 0; i < verdict->party->hosts.count; i++)
        if (verdict->roles[i] & first && !(verdict->roles[i] & second))
            return false;
    return true;
}

static bool are_the_same(const struct verdict *verdict, unsigned one, unsigned other)
{
    return implies(verdict, one, other) && implies(verdict, other, one);
}

static struct fm_label hosts_with(const struct verdict *verdict, unsigned roles)
{
    return party_hosts_label(verdict->party, verdict->roles, roles);
}

static void append_way(const struct verdict *verdict, const char *joint, unsigned from, unsigned to)
{
    fm_findings_append(verdict->check->findings, "%sfrom %s to %s", joint,
                       hosts_with(verdict, from).text, hosts_with(verdict, to).text);
}

static void append_paths(const struct verdict *verdict, unsigned roles)
{
    struct fm_findings *findings = verdict->check->findings;
    bool is_mutual = are_the_same(verdict, ROLE_SENDS_OUT, ROLE_RECEIVES_BACK) &&
                     are_the_same(verdict, ROLE_SENDS_BACK, ROLE_RECEIVES_OUT);
    if (roles & ROLE_AMONG || (is_mutual && implies(verdict, ROLE_SENDS_OUT, ROLE_SENDS_BACK) &&
                               implies(verdict, ROLE_SENDS_BACK, ROLE_SENDS_OUT))) {
        fm_findings_append(findings, "paths among %s", hosts_with(verdict, ROLES_OF_PATHS).text);
    } else if (is_mutual) {
        fm_findings_append(findings, "paths between %s and %s",
                           hosts_with(verdict, ROLE_SENDS_OUT).text,
                           hosts_with(verdict, ROLE_SENDS_BACK).text);
    } else {
        if (roles & ROLES_OUT)
            append_way(verdict, "paths ", ROLE_SENDS_OUT, ROLE_RECEIVES_OUT);
        if (roles & ROLES_BACK)
            append_way(verdict, roles & ROLES_OUT ? ", and " : "paths ", ROLE_SENDS_BACK,
                       ROLE_RECEIVES_BACK);
    }
}

static void add_touched(const struct verdict *verdict)
{
    const struct party *party = verdict->party;
    for (size_t i = 0; i < party->hosts.count; i++)
        if (verdict->roles[i])
            findings_touch(verdict->check->findings, party->first_adapters.items[i]);
}

static bool concerns_every_host(const struct fm_finding *finding)
{
    return !finding->places || check_codes[code_index(finding->code)].family == FM_RULES_SM;
}

static bool names_an_absent_host(const struct verdict *verdict, const struct fm_place *place)
{
    for (; place; place = place->next) {
        struct fm_node absent = absent_node(place);
        absent.type = FM_NODE_ADAPTER;
        if (place->node_index < 0 &&
            absent_names_have(&verdict->party->absent, fm_node_host(&absent).text))
            return true;
    }
    return false;
}

static bool say_whom_it_touches(const struct verdict *verdict, const struct fm_finding *finding)
{
    const struct check *check = verdict->check;
    if (concerns_every_host(finding)) {
        memset(verdict->roles, ROLE_OWN, verdict->party->hosts.count);
        fm_findings_append(check->findings, ". It touches the whole job");
        return true;
    }
    unsigned roles = all_roles(verdict);
    if (roles)
        fm_findings_append(check->findings, ". In the job, it touches %s",
                           roles & ROLE_OWN ? hosts_with(verdict, ROLE_OWN).text : "");
    if (roles && !implies(verdict, ROLES_OF_PATHS, ROLE_OWN)) {
        fm_findings_append(check->findings, "%s", roles & ROLE_OWN ? ", and " : "");
        append_paths(verdict, roles);
    }
    if (roles || names_an_absent_host(verdict, finding->places))
        return true;
    /* Unless all routes were followed, only the job's were. */
    if (check_codes[code_index(finding->code)].family == FM_RULES_ROUTES)
        return !(check->options.rules & FM_RULES_ROUTES);
    if (!finding_cuts_off(finding, check->fabric, check->job->cut_off))
        return false;
    fm_findings_append(check->findings, ". It may have cut off hosts or adapters of the job");
    return true;
}

static bool revise(const struct fm_finding *finding, void *user)
{
    struct verdict *verdict = user;
    bool touches = say_whom_it_touches(verdict, finding);
    if (touches)
        add_touched(verdict);
    verdict->left_out += !touches;
    verdict->roles += verdict->party->hosts.count;
    return touches;
}

static const char *basis_of(const struct job_paths *job)
{
    bool has_tables = false;
    bool fans_out = false;
    for (size_t i = 0; i < job->flow.graph.switch_count; i++) {
        const struct route_switch *at = &job->flow.graph.switches[i];
        has_tables |= job->uses[i] == SWITCH_FOR_TRUNKS && at->table;
        fans_out |= job->uses[i] == SWITCH_FOR_TRUNKS && (at->may_adapt || !at->table);
    }
    if (!fans_out)
        return has_tables ? ", by the forwarding tables" : "";
    return has_tables ? ", by the forwarding tables or adaptive routing"
                      : ", by any shortest path, since no forwarding table is known";
}

static void say_what_was_left_out(const struct verdict *verdict)
{
    const struct check *check = verdict->check;
    size_t links = 0;
    size_t crossed = 0;
    FOR_EACH_LINK (port, check->fabric) {
        links++;
        crossed += job_crosses(check->job, port);
    }
    struct fm_label findings = count_label(verdict->left_out, "finding");
    fm_findings_skip(check->findings, "job",
                     "the rest of the fabric%s%s. The job's traffic can cross %zu of %zu links%s",
                     verdict->left_out ? ", which has " : "",
                     verdict->left_out ? findings.text : "", crossed, links, basis_of(check->job));
}

void job_narrow(struct check *check)
{
    size_t count = 0;
    while (fm_findings_get(check->findings, count))
        count++;
    uint8_t *roles = job_find_roles(check, count);
    if (!check_allocated(check, roles))
        return;
    struct verdict verdict = {check, &check->job->party, .roles = roles};
    findings_revise(check->findings, revise, &verdict);
    free(roles);
    report_absent(check->findings, &verdict.party->absent, check->fabric);
    say_what_was_left_out(&verdict);
}
