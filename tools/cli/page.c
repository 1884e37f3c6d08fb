#include "cli/site_file.h"
#include "cli/verdict.h"

#include <fabricmap/html.h>
#include <stdlib.h>
#include <string.h>

/* Only these are shown, since other options hold keys. */
static const struct {
    const char *option, *name;
} shown_options[] = {
    {"plan", "Plan"},
    {"sheet", "Sheet"},
    {"partial", "Partial plan"},
    {"baseline", "Baseline"},
    {"interval", "Seconds watched"},
    {"job", "Job"},
    {"expect", "Expected rate"},
    {"thresholds", "Thresholds"},
    {"only", "Only"},
    {"only-file", "Only those in"},
    {"ignore", "Ignored"},
    {"ignore-file", "Ignored those in"},
};

enum { MOST_OTHER_FACTS = 8 };

static void add_fact(struct fm_html_fact **next, const char *name, const char *value)
{
    if (value && *value)
        *(*next)++ = (struct fm_html_fact){name, strcmp(value, "-") ? value : "standard input"};
}

static void add_files(struct fm_html_fact **next, const struct cli *cli)
{
    bool compares = cli->command->operand_use == FILE_READ;
    const char *saved =
        compares && cli->operand_count > 1 ? cli->operands[1] : cli_value(cli, "from");
    add_fact(next, "Source", cli->context && !saved ? "the live fabric" : saved);
    add_fact(next, "Baseline", compares ? cli->operands[0] : NULL);
    for (size_t i = 0; i < sizeof shown_options / sizeof *shown_options; i++)
        for (const struct given_option *given = cli->given; given < cli->given + cli->given_count;
             given++)
            if (strcmp(given->option->name, shown_options[i].option) == 0)
                add_fact(next, shown_options[i].name, given->value ? given->value : "yes");
    add_fact(next, "Site settings", cli->site ? cli->site->path : NULL);
}

bool cli_write_page(struct cli *cli, const struct cli_verdict *verdict, const char *title,
                    FILE *stream)
{
    struct fm_html_fact *facts = calloc(cli->given_count + MOST_OTHER_FACTS, sizeof *facts);
    if (!facts)
        return fm_fail_memory(&cli->error);
    const struct fm_fabric *fabric = verdict->fabric;
    const struct fm_port *origin = fabric ? fm_fabric_origin(fabric) : NULL;
    struct fm_label seen_from = origin ? fm_port_label(origin) : (struct fm_label){""};

    struct fm_html_fact *next = facts;
    add_files(&next, cli);
    add_fact(&next, "Seen from", seen_from.text);
    bool ok = fm_report_html_about(
        verdict->findings, fabric,
        &FM_INIT(fm_html_about, .title = title, .summary = verdict->summary, .facts = facts),
        stream, &cli->error);
    free(facts);
    return ok;
}
