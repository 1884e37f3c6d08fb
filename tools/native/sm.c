#include "cli/judge.h"
#include "cli/verdict.h"

#include <fabricmap/sm.h>
#include <private/cells.h>

static const char *role_of(const struct fm_sm *sm)
{
    if (sm->unexpected)
        return sm->successor ? "not allowed, would take over" : "not allowed";
    if (sm->preferred)
        return sm->successor ? "should be master, would take over" : "should be master";
    return sm->successor ? "would take over" : "";
}

static void add_row(struct fm_table *table, const struct fm_sm *sm)
{
    const struct fm_port *port = sm->port;
    add_cell(table, (port->number ? fm_port_label(port) : fm_node_label(port->node)).text);
    add_number(table, fm_port_has_lid(port) ? port->lid : FM_UNKNOWN);
    add_cell(table, fm_guid_label(port->guid).text);
    add_number(table, sm->priority);
    add_cell(table, sm->state ? fm_sm_state_name(sm->state) : "unknown");
    add_cell(table, sm->working ? "yes" : "no");
    add_cell(table, role_of(sm));
}

static bool write_text(struct cli *cli, void *list)
{
    static const char *const headings[] = {"Node",  "LID",     "Port GUID", "Priority",
                                           "State", "Working", "Role",      NULL};
    if (!fm_sm_list_get(list, 0))
        return true;
    struct fm_table *table = fm_table_new(headings, &cli->error);
    const struct fm_sm *sm;
    for (size_t i = 0; table && (sm = fm_sm_list_get(list, i)); i++)
        add_row(table, sm);
    bool ok = finish_table(table, false, stdout, &cli->error);
    putchar('\n');
    return ok;
}

static void write_json(struct fm_json *json, void *list)
{
    fm_json_array(json, "sms");
    const struct fm_sm *sm;
    for (size_t i = 0; (sm = fm_sm_list_get(list, i)); i++) {
        fm_json_object(json, NULL);
        fm_json_port_keys(json, sm->port);
        fm_json_text(json, "host", fm_node_host(sm->port->node).text);
        fm_json_integer(json, "lid", sm->port->lid);
        fm_json_integer(json, "priority", sm->priority);
        fm_json_text(json, "state", fm_sm_state_name(sm->state));
        fm_json_integer(json, "activity", sm->activity);
        fm_json_bool(json, "working", sm->working);
        fm_json_bool(json, "preferred", sm->preferred);
        fm_json_bool(json, "successor", sm->successor);
        fm_json_bool(json, "unexpected", sm->unexpected);
        fm_json_end(json);
    }
    fm_json_end(json);
}

static bool has_managers(struct cli *cli)
{
    return fm_fabric_parts(cli->fabric) & FM_PART_SMS ||
           fm_fail(&cli->error, FM_ERROR_INPUT,
                   "%s says nothing about subnet managers; save the fabric with 'fabricmap "
                   "snapshot'",
                   cli_value(cli, "from"));
}

static int judge_managers(struct cli *cli, const struct judge *judge)
{
    if (!cli_fabric(cli, fm_rules_parts(FM_RULES_SM)) || !has_managers(cli))
        return cli_fail(cli);
    struct fm_sm_list *list = fm_sm_list_new(cli->fabric, &cli->error);
    struct cli_verdict verdict = {
        .findings = list && fm_sm_list_allow(list, judge->allowed_sms, &cli->error)
                        ? judge_fabric(judge, cli->fabric, &cli->error)
                        : NULL,
        .fabric = cli->fabric,
        .write_text = write_text,
        .write_json = write_json,
        .user = list,
    };
    int status = verdict.findings ? cli_print_verdict(cli, &verdict) : cli_fail(cli);
    fm_findings_free(verdict.findings);
    fm_sm_list_free(list);
    return status;
}

static int run(struct cli *cli)
{
    struct judge judge = {0};
    int status = judge_read(&judge, cli, FM_RULES_SM) ? judge_managers(cli, &judge) : cli_fail(cli);
    judge_free(&judge);
    return status;
}

const struct command sm_command = {
    .name = "sm",
    .summary = "List the subnet managers, and say whether they are working",
    .notes = "SMs are found by directed route, so this also works when the SA is dead.",
    .examples = "fabricmap sm\n"
                "fabricmap sm --expect-master ufm01 --allow-sm 'ufm[01-02]'\n"
                "fabricmap sm --json",
    .options =
        (const struct cli_option[]){
            SM_OPTIONS,
            IGNORE_OPTIONS,
            {0},
        },
    .shared = OPTIONS_FABRIC | OPTIONS_JSON | OPTIONS_NAGIOS,
    .run = run,
};
