#include "cli/address.h"

struct tracer {
    struct cli *cli;
    struct fm_trace_options options;
    unsigned done;
};

/* The original gives up before its first line if the destination is silent, or a group fails. */
static bool shows_hops(const struct tracer *tracer, const struct fm_trace *trace)
{
    if (trace->arrived || tracer->options.counters)
        return true;
    return !tracer->options.multicast_lid &&
           (trace->destination_answers || cli_flag(tracer->cli, "force"));
}

static bool write_json(struct cli *cli, const struct fm_trace *trace)
{
    if (!cli->json) {
        if (!cli_open_json(cli))
            return false;
        fm_json_array(cli->json, "traces");
    }
    fm_json_object(cli->json, NULL);
    fm_json_trace_keys(cli->json, trace);
    fm_json_end(cli->json);
    return true;
}

static bool trace_pair(const char *from, const char *to, void *user)
{
    struct tracer *tracer = user;
    struct cli *cli = tracer->cli;
    struct fm_address source;
    struct fm_address destination;
    if (!cli_address(cli, from, FM_REACH_LID, &source) ||
        !cli_address(cli, to, FM_REACH_LID, &destination))
        return false;
    tracer->options.from = source.lid;
    tracer->options.to = destination.lid;
    struct fm_trace *trace = fm_trace_route(cli->context, &tracer->options, &cli->error);
    if (!trace)
        return false;
    if (!trace->arrived)
        cli->error = trace->fault;
    bool ok = trace->arrived;
    if (cli_flag(cli, "json"))
        ok &= write_json(cli, trace);
    else if (shows_hops(tracer, trace))
        fm_trace_write(trace, stdout);
    cli_report_gaps(cli, trace->path);
    fm_trace_free(trace);
    tracer->done += ok;
    return ok;
}

static bool trace_all(struct tracer *tracer)
{
    struct cli *cli = tracer->cli;
    const char *path = cli_value(cli, "ports-file");
    if (cli->operand_count != (path ? 0 : 2))
        return cli_misuse(cli, "give a source and a destination, or else --ports-file");
    if (!path)
        return trace_pair(cli->operands[0], cli->operands[1], tracer);
    if (!fm_pairs_read(path, trace_pair, tracer, &cli->error))
        return false;
    if (!cli_flag(cli, "json"))
        printf("%u lid/guid pairs processed from %s\n", tracer->done, path);
    return tracer->done || !cli_flag(cli, "json") ||
           fm_fail_at(&cli->error, path, 0, "no line has a source and a destination");
}

static int run(struct cli *cli)
{
    uint64_t group = 0;
    if (!cli_number(cli, "mlid", 1, UINT16_MAX, &group) || !cli_load_name_map(cli))
        return cli_fail(cli);
    struct tracer tracer = {.cli = cli,
                            .options =
                                FM_INIT(fm_trace_options, .multicast_lid = (uint16_t)group,
                                        .counters = cli_flag(cli, "errors"),
                                        .brief = cli_flag(cli, "no_info"), .names = cli->name_map)};
    return cli_close_json(cli, trace_all(&tracer)) ? EXIT_OK : cli_fail(cli);
}

const struct command ibtracert_command = {
    .name = "ibtracert",
    .summary = "Show the switches that packets pass from one port to another",
    .operands = "SOURCE DESTINATION",
    .max_operands = 2,
    .notes = "The way back can be another one: trace it too.",
    .examples = "fabricmap ibtracert 4 16\n"
                "fabricmap ibtracert --errors node01 node12\n"
                "fabricmap ibtracert -m 0xc000 4 16",
    .options =
        (const struct cli_option[]){
            {"errors", 0, NULL, "add each link's rate, and the error counters at both ends"},
            {"no_info", 'n', NULL, "only GUIDs and port numbers"},
            {"force", 'f', NULL, "show the hops even if the destination does not answer"},
            {"mlid", 'm', "MLID", "follow this multicast group's tree"},
            {"ports-file", 0, "FILE", "trace the source and destination on each line"},
            {OPTION_LID},
            {OPTION_GUID},
            {OPTION_SM_PORT},
            {"mad-errors", 'e', NULL, "show lost and refused MADs on standard error"},
            {0},
        },
    .shared = OPTIONS_PORT | OPTIONS_NAME_MAP | OPTIONS_JSON,
    .classic = true,
    .run = run,
};
