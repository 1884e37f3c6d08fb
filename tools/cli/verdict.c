#include "cli/verdict.h"

#include "cli/files.h"
#include "cli/site.h"

#include <fabricmap/check.h>
#include <fabricmap/junit.h>
#include <private/cells.h>
#include <private/findings_text.h>

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* When the fabric was read, in UTC; "" if its file does not say. */
static struct fm_label time_label(const struct fm_fabric *fabric)
{
    struct fm_label label = {""};
    struct tm parts;
    time_t seconds = fm_fabric_time(fabric) / 1000000;
    if (fm_fabric_time(fabric) >= 0 && gmtime_r(&seconds, &parts))
        strftime(label.text, sizeof label.text, "%FT%TZ", &parts);
    return label;
}

static void write_viewpoint_json(const struct cli *cli, const struct fm_fabric *fabric,
                                 struct fm_json *json)
{
    json_known_text(json, "time", time_label(fabric).text);
    if (!json_object_if(json, "origin", fm_fabric_origin(fabric)))
        return;
    fm_json_port_keys(json, fm_fabric_origin(fabric));
    fm_json_text(json, "device", cli->context ? fm_context_port(cli->context)->device : NULL);
    fm_json_end(json);
}

/* A verdict that is pasted into a ticket must still say which subnet it is about. */
static void print_viewpoint(const struct cli *cli, const struct fm_fabric *fabric)
{
    const struct fm_port *origin = fm_fabric_origin(fabric);
    const struct fm_local_port *own = cli->context ? fm_context_port(cli->context) : NULL;
    if (origin && own)
        printf("Seen from %s (local device %s, port %u).\n", fm_node_label(origin->node).text,
               own->device, own->number);
    else if (origin && *time_label(fabric).text)
        printf("Seen from %s at %s.\n", fm_port_label(origin).text, time_label(fabric).text);
}

static bool print_json(struct cli *cli, const struct cli_verdict *verdict)
{
    if (!cli_open_json(cli))
        return false;
    if (verdict->fabric)
        write_viewpoint_json(cli, verdict->fabric, cli->json);
    if (verdict->write_json)
        verdict->write_json(cli->json, verdict->user);
    site_write_json(cli, cli->json);
    fm_report_json(verdict->findings, cli->json);
    return cli_close_json(cli, true);
}

static bool print_text(struct cli *cli, const struct cli_verdict *verdict)
{
    if (verdict->fabric)
        print_viewpoint(cli, verdict->fabric);
    if (verdict->summary)
        puts(verdict->summary);
    if (verdict->write_text && !verdict->write_text(cli, verdict->user))
        return false;
    write_findings_text(verdict->findings, cli_colour(), verdict->folds ? "--all" : NULL, stdout);
    site_print(cli, "\n", stdout);
    return true;
}

bool cli_report_takes_stdout(const struct cli *cli)
{
    return is_dash(cli_value(cli, "html")) || is_dash(cli_value(cli, "junit"));
}

static bool check_destinations(struct cli *cli)
{
    if (same_text(cli_value(cli, "html"), cli_value(cli, "junit")))
        return cli_misuse(cli, "give --html and --junit different files");
    if (cli_report_takes_stdout(cli) && cli_flag(cli, "json"))
        return cli_misuse(cli, "--json takes standard output, so give the report a file name");
    return true;
}

static bool write_report(struct cli *cli, const struct cli_verdict *verdict, const char *option)
{
    if (!cli_flag(cli, option))
        return true;
    struct fm_output *output = cli_output_open(cli, cli_value(cli, option));
    if (!output)
        return false;
    struct fm_label title = fm_label_format("fabricmap %s", cli->command->name);
    FILE *stream = fm_output_stream(output);
    if (same_text(option, "html")
            ? cli_write_page(cli, verdict, title.text, stream)
            : fm_report_junit(verdict->findings, title.text, stream, &cli->error))
        return fm_output_commit(output, &cli->error);
    fm_output_discard(output);
    return false;
}

/* Whoever takes a listed host down may take the subnet manager with it. */
static void flag_managers(struct cli *cli, const char *hosts)
{
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(cli->fabric, port));) {
        if (!fm_port_has_sm(port))
            continue;
        struct fm_label host = fm_node_host(port->node);
        for (const char *list = hosts; list;)
            if (same_text(take_item(&list).text, host.text))
                cli_warn(cli,
                         "%s runs a subnet manager; see 'fabricmap sm' before you take it down",
                         host.text);
    }
}

static int print_hosts(struct cli *cli, const struct fm_findings *findings)
{
    size_t unnamed;
    char *hosts = fm_check_faulty_hosts(findings, cli->fabric, &unnamed, &cli->error);
    if (!hosts)
        return cli_fail(cli);
    if (*hosts)
        puts(hosts);
    fflush(stdout);
    flag_managers(cli, hosts);
    free(hosts);
    if (unnamed)
        cli_warn(cli, "left out %zu faulty link%s with no usable host name; run without --hosts",
                 unnamed, unnamed == 1 ? "" : "s");
    if (fm_findings_pass(findings))
        return EXIT_OK;
    cli_warn(cli, "the whole fabric: %s", fm_report_verdict(findings).text);
    return EXIT_FINDINGS;
}

int cli_print_verdict(struct cli *cli, const struct cli_verdict *verdict)
{
    cli_note_subnets(cli, cli->fabric, verdict->findings);
    if (!check_destinations(cli) || !fm_findings_finish(verdict->findings, &cli->error))
        return cli_fail(cli);
    /* A command without a fabric means something else by it. */
    if (cli->fabric && cli_flag(cli, "hosts"))
        return print_hosts(cli, verdict->findings);
    /* Files come first, or "| head" would lose them; one that fails still leaves the verdict. */
    bool ok = write_report(cli, verdict, "junit");
    ok &= write_report(cli, verdict, "html");
    if (cli->nagios)
        return ok ? nagios_print_verdict(cli, verdict->findings) : cli_fail(cli);
    if (!cli_report_takes_stdout(cli))
        ok &= (cli_flag(cli, "json") ? print_json : print_text)(cli, verdict);
    if (!ok)
        return cli_fail(cli);
    return fm_findings_pass(verdict->findings) ? EXIT_OK : EXIT_FINDINGS;
}
