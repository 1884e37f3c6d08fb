#include "cli/verdict.h"
#include "native/bw/hosts.h"

#include <fabricmap/bandwidth.h>
#include <private/bw_hosts.h>
#include <string.h>

enum { MIB = 1 << 20 };

static const char *const server_options[] = {"stay",       "bind",     "allow",
                                             "max-memory", "max-time", NULL};
static const char *const loopback_options[] = {"peer-device", "peer-port", NULL};
static const char *const hosts_options[] = {"launcher",  "remote-program", "all-pairs", "all-rails",
                                            "tolerance", "host-timeout",   NULL};
static const char *const one_pair_options[] = {"latency", "all", "perftest", "loopback", NULL};
/* Scripts for perftest give these to both ends. */
static const char *const test_options[] = {
    "op",  "latency", "size",          "all",    "iters",      "duration", "qp",       "tx-depth",
    "mtu", "sl",      "bidirectional", "tclass", "qp-timeout", "rdma_cm",  "deadline", NULL};

static bool refuse_any(struct cli *cli, const char *const *names, const char *owner)
{
    for (; *names; names++)
        if (cli_flag(cli, *names))
            return cli_misuse(cli, "--%s is for %s", *names, owner);
    return true;
}

static bool check_mode(struct cli *cli)
{
    bool loopback = cli_flag(cli, "loopback");
    if (loopback && cli->operand_count)
        return cli_misuse(cli, "give a HOST or --loopback, not both");
    bool hosts = cli_flag(cli, "hosts");
    if (hosts && cli->operand_count)
        return cli_misuse(cli, "give --hosts one list, such as gpu[01-16],stor1, and no HOST");
    return (loopback || refuse_any(cli, loopback_options, "--loopback")) &&
           (hosts ? refuse_any(cli, one_pair_options, "one pair, not for --hosts")
                  : refuse_any(cli, hosts_options, "--hosts")) &&
           cli_at_most_one(cli, (const char *[]){"junit", "perftest", NULL}) &&
           (loopback || hosts || cli->operand_count
                ? refuse_any(cli, server_options, "a server")
                : refuse_any(cli, (const char *[]){"min", NULL}, "the client")) &&
           cli_at_most_one(cli, (const char *[]){"json", "perftest", NULL}) &&
           cli_at_most_one(cli, (const char *[]){"size", "all", NULL}) &&
           cli_at_most_one(cli, (const char *[]){"iters", "duration", NULL});
}

/* Takes perftest's suffixes, K and M, and G. */
static bool parse_bytes(struct cli *cli, const char *name, uint64_t max, uint64_t *bytes)
{
    const char *text = cli_value(cli, name);
    if (!text)
        return true;
    static const char *const suffixes[] = {"", "K", "M", "G"};
    int digits = (int)strspn(text, "0123456789");
    for (unsigned i = 0; i < sizeof suffixes / sizeof *suffixes; i++) {
        if (strcasecmp(text + digits, suffixes[i]) == 0 &&
            fm_number_parse(fm_label_format("%.*s", digits, text).text, 10, 1, max >> 10 * i,
                            bytes)) {
            *bytes <<= 10 * i;
            return true;
        }
    }
    return cli_misuse(cli, "'%s' is not a value for --%s: give 1 to %uG bytes, as in 65536 or 64K",
                      text, name, (unsigned)(max >> 30));
}

static bool parse_operation(struct cli *cli, struct fm_bw_options *options)
{
    const char *text = cli_value(cli, "op");
    for (enum fm_bw_operation each = FM_BW_WRITE; text && fm_bw_operation_name(each); each++)
        if (strcmp(text, fm_bw_operation_name(each)) == 0)
            options->operation = each;
    return !text || options->operation ||
           cli_misuse(cli, "'%s' is not an operation: give write, read or send", text);
}

static bool parse_numbers(struct cli *cli, struct fm_bw_options *options)
{
    const struct {
        const char *name;
        unsigned min, max, *field;
    } numbers[] = {
        {"ib-port", 1, UINT8_MAX, &options->port},
        {"peer-port", 1, UINT8_MAX, &options->peer_port},
        {"gid-index", 0, UINT8_MAX, &options->gid_index},
        {"pkey_index", 0, UINT16_MAX, &options->pkey_index},
        {"port", 1, UINT16_MAX, &options->tcp_port},
        {"duration", 1, FM_BW_MAX_SECONDS - 1, &options->duration_ms},
        {"qp", 1, FM_BW_MAX_QUEUE_PAIRS, &options->queue_pairs},
        {"tx-depth", 1, FM_BW_MAX_DEPTH, &options->depth},
        {"mtu", 256, 4096, &options->mtu},
        {"sl", 0, 15, &options->service_level},
        {"tclass", 0, UINT8_MAX, &options->traffic_class},
        {"qp-timeout", 1, 31, &options->ack_timeout},
        {"deadline", 1, FM_BW_MAX_SECONDS, &options->deadline_s},
        {"max-time", 1, FM_BW_MAX_SECONDS, &options->max_seconds},
    };
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        uint64_t value = 0;
        if (!cli_number(cli, numbers[i].name, numbers[i].min, numbers[i].max, &value))
            return false;
        if (cli_flag(cli, numbers[i].name))
            *numbers[i].field = (unsigned)(numbers[i].min ? value : FM_BW_SET(value));
    }
    options->duration_ms *= 1000;
    return cli_number(cli, "iters", 1, INT64_MAX, &options->iterations);
}

static void warn(const char *line, void *cli)
{
    cli_warn(cli, "%s", line);
}

static bool parse_options(struct cli *cli, struct fm_bw_options *options)
{
    *options = FM_INIT(
        fm_bw_options, .device = cli_value(cli, "ib-dev"),
        .peer_device = cli_value(cli, "peer-device"), .bind_address = cli_value(cli, "bind"),
        .allow = cli_value(cli, "allow"), .latency = cli_flag(cli, "latency"),
        .bidirectional = cli_flag(cli, "bidirectional"), .sweep = cli_flag(cli, "all"),
        .rdma_cm = cli_flag(cli, "rdma_cm"), .log = warn, .log_user = cli);
    const char *minimum = cli_value(cli, "min");
    if (minimum && !fm_bw_parse_minimum(minimum, options))
        return cli_misuse(cli, "'%s' is not a minimum: give one like 90%%, 180Gb/s or 20Mb/s",
                          minimum);
    uint64_t size = 0;
    bool ok = parse_operation(cli, options) && parse_numbers(cli, options) &&
              parse_bytes(cli, "size", FM_BW_MAX_MESSAGE_SIZE, &size) &&
              parse_bytes(cli, "max-memory", (uint64_t)MIB * MIB, &options->max_memory);
    options->message_size = (uint32_t)size;
    return ok;
}

static bool write_text(struct cli *cli, void *result)
{
    return fm_bw_report_text(result, stdout, &cli->error);
}

static void write_json(struct fm_json *json, void *result)
{
    fm_bw_report_json(result, json);
}

/* Standard output has the table and nothing else. */
static int print_perftest(struct cli *cli, struct fm_bw_result *result)
{
    struct fm_findings *findings = fm_bw_result_findings(result);
    fm_bw_report_perftest(result, cli_flag(cli, "report_gbits"), stdout);
    if (fm_findings_pass(findings))
        return EXIT_OK;
    fflush(stdout);
    fm_report_text(findings, false, stderr);
    return EXIT_FINDINGS;
}

/* Frees the result. */
static int report(struct cli *cli, struct fm_bw_result *result)
{
    if (!result)
        return cli_fail(cli);
    struct cli_verdict verdict = {.findings = fm_bw_result_findings(result),
                                  .write_text = write_text,
                                  .write_json = write_json,
                                  .user = result};
    int status = EXIT_CANNOT_RUN;
    if (fm_bw_result_started(result)) {
        status = cli_flag(cli, "perftest") ? print_perftest(cli, result)
                                           : cli_print_verdict(cli, &verdict);
    } else {
        const struct fm_finding *cause = fm_findings_get(verdict.findings, 0);
        cli_warn(cli, "%s. %s", cause->message, cause->advice);
        if (cli_flag(cli, "json"))
            cli_print_verdict(cli, &verdict);
    }
    fm_bw_result_free(result);
    return status;
}

static int fail_to_serve(struct cli *cli)
{
    int status = cli_fail(cli);
    struct fm_findings *findings = cli_flag(cli, "json") ? fm_findings_new(NULL) : NULL;
    if (findings && status == EXIT_CANNOT_RUN) {
        fm_findings_add(findings, "cannot-serve", FM_SEVERITY_ERROR, "%s", cli_error_text(cli));
        cli_print_verdict(cli, &(struct cli_verdict){.findings = findings});
    }
    fm_findings_free(findings);
    return status;
}

static int serve(struct cli *cli, const struct fm_bw_options *options)
{
    struct fm_bw_server *server = fm_bw_server_open(options, &cli->error);
    if (!server)
        return fail_to_serve(cli);
    for (const char *const *name = test_options; *name; name++)
        if (cli_flag(cli, *name))
            cli_warn(cli, "the client chooses the test, so --%s has no effect here", *name);
    int status;
    do {
        cli_warn(cli, "waiting for a client on %s, TCP port %u",
                 options->bind_address ? options->bind_address : "all addresses",
                 options->tcp_port ? options->tcp_port : FM_BW_TCP_PORT);
        status = report(cli, fm_bw_serve(server, &cli->error));
    } while (cli_flag(cli, "stay") && fflush(stdout) == 0);
    fm_bw_server_close(server);
    return status;
}

static int run(struct cli *cli)
{
    struct fm_bw_options options;
    if (!check_mode(cli) || !parse_options(cli, &options))
        return cli_fail(cli);
    if (cli_flag(cli, "agent")) {
        agent_run();
        return EXIT_OK;
    }
    if (cli_flag(cli, "hosts"))
        return bw_test_hosts(cli, &options);
    if (cli_flag(cli, "loopback"))
        return report(cli, fm_bw_loopback(&options, &cli->error));
    if (cli->operand_count)
        return report(cli, fm_bw_run(cli->operands[0], &options, &cli->error));
    return serve(cli, &options);
}

const struct command bw_command = {
    .name = "bw",
    .summary = "Measure RDMA bandwidth or latency, verify the data and explain failures",
    .operands = "[HOST]",
    .max_operands = 1,
    .notes = "Without HOST it serves one test. The client tells the server what to run.",
    .examples = "fabricmap bw                      (on node02)\n"
                "fabricmap bw node02 --min 90%\n"
                "fabricmap bw node02 --op read -a -q 4\n"
                "fabricmap bw node02 --latency\n"
                "fabricmap bw --hosts 'gpu[01-64]' --min 90%\n"
                "fabricmap bw --loopback -d mlx5_0 --peer-device mlx5_1",
    .options =
        (const struct cli_option[]){
            {"ib-dev", 'd', "DEVICE", "use this device (by the route to the peer)"},
            {"ib-port", 'i', "N", "use this port of it"},
            {"gid-index", 'x', "N", "use this GID"},
            {"pkey_index", 0, "N", "use the partition at this place of the P_Key table"},
            {"port", 'p', "N", "the TCP port of the control connection (18515)"},
            {"op", 0, "OPERATION", "write (the default), read or send"},
            {"latency", 0, NULL, "measure latency, not bandwidth"},
            {"size", 's', "BYTES", "the message size (65536; for latency, 2)"},
            {"all", 'a', NULL, "sweep the sizes from 2 bytes to 8 MiB"},
            {"iters", 'n', "N", "messages for each queue pair and size"},
            {"duration", 'D', "SECONDS", "time for each size (2; in a sweep, a quarter)"},
            {"bidirectional", 'b', NULL, "run both ways at once, and report the sum"},
            {"qp", 'q', "N", "queue pairs (1)"},
            {"tx-depth", 't', "N", "the most messages in flight on each (128)"},
            {"mtu", 'm', "BYTES", "the path MTU (the smaller of the ports')"},
            {"sl", 'S', "N", "the service level"},
            {"tclass", 0, "N", "the traffic class"},
            {"qp-timeout", 'u', "N", "resend after 4.096 us times 2 to this power (16)"},
            {"rdma_cm", 'R', NULL, "connect with rdma_cm, and in no other way"},
            {"min", 0, "RATE|PERCENT", "fail below this, such as 180Gb/s or 90%"},
            {"deadline", 0, "SECONDS", "fail if measuring takes longer (120 more than -D)"},
            {"loopback", 0, NULL, "run both ends on this host"},
            {"peer-device", 0, "DEVICE", "with --loopback, the other end's device"},
            {"peer-port", 0, "N", "with --loopback, the other end's port"},
            {"stay", 0, NULL, "keep serving after a test"},
            {"bind", 0, "ADDRESS", "serve on this address only"},
            {"allow", 0, "SUBNETS", "also serve these, beside private and local subnets"},
            {"max-memory", 0, "BYTES", "the most memory that a client may ask for (1G)"},
            {"max-time", 0, "SECONDS", "the longest that a client may measure (600)"},
            {"hosts", 0, "HOSTS", "test every adapter of these hosts, such as gpu[01-64]"},
            {"launcher", 0, "COMMAND", "how to reach them (srun in a Slurm job, else ssh)"},
            {"remote-program", 0, "PATH", "where fabricmap is on them (where it is here)"},
            {"all-pairs", 0, NULL, "test each host against every other"},
            {"all-rails", 0, NULL, "load all of a host's adapters at once"},
            {"tolerance", 0, "PERCENT", "how far below its rail an adapter may be (10)"},
            {"host-timeout", 0, "SECONDS", "how long a host may be silent (60)"},
            {"agent", 0, NULL, "what --hosts starts on each host"},
            {"junit", 0, "FILE", "also write the findings as JUnit XML"},
            {"perftest", 0, NULL, "print perftest's result table"},
            {"report_gbits", 0, NULL, "in that table, Gb/s in place of MiB/s"},
            {"CPU-freq", 'F', NULL, "ignored; scripts for perftest give it"},
            {0},
        },
    .shared = OPTIONS_JSON,
    .run = run,
};
