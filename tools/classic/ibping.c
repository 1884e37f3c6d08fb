#include "cli/address.h"

#include <fabricmap/ping.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/utsname.h>

enum { LARGEST_OUI = 0xffffff, INTERVAL_S = 1 };

struct tally {
    uint64_t sent, received;
    int64_t least_us, most_us, total_us, elapsed_us;
    struct fm_label name;
};

static struct fm_context *running_context;
static volatile sig_atomic_t interrupted;

static void interrupt(int signal_number)
{
    (void)signal_number;
    interrupted = 1;
    fm_context_stop(running_context);
}

static void stop_on_signals(struct fm_context *context)
{
    running_context = context;
    struct sigaction action = {.sa_handler = context ? interrupt : SIG_IGN};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static int64_t microseconds_since(double start)
{
    return (int64_t)((cli_now() - start) * 1e6);
}

static double milliseconds(int64_t microseconds)
{
    return (double)microseconds / 1000;
}

/* False if pinging cannot go on. */
static bool ping_once(struct cli *cli, const struct fm_address *to, uint32_t oui,
                      struct tally *tally)
{
    double start = cli_now();
    bool answered = fm_ping(cli->context, to, oui, &tally->name, &cli->error);
    int64_t took_us = microseconds_since(start);
    if (!answered && (cli->error.kind == FM_ERROR_LOCAL || cli->error.kind == FM_ERROR_STOPPED))
        return cli->error.kind == FM_ERROR_STOPPED;
    tally->sent++;
    if (!answered)
        return true;
    tally->least_us = tally->received++ ? MIN(tally->least_us, took_us) : took_us;
    tally->most_us = MAX(tally->most_us, took_us);
    tally->total_us += took_us;
    if (!cli_flag(cli, "flood") && !cli_flag(cli, "json"))
        printf("Pong from %s (%s): time %.3f ms\n", tally->name.text,
               cli_address_label(cli, to).text, milliseconds(took_us));
    interrupted |= fflush(stdout) != 0;
    return true;
}

static bool report(struct cli *cli, const struct fm_address *to, const struct tally *tally)
{
    int64_t mean_us = tally->received ? tally->total_us / (int64_t)tally->received : 0;
    if (tally->sent && !tally->received)
        cli_warn(cli, "no answer from %s; run 'ibping -S' there, with the same OUI",
                 fm_address_label(to).text);
    if (!cli_flag(cli, "json")) {
        printf("\n--- %s (%s) ibping statistics ---\n", tally->name.text,
               cli_address_label(cli, to).text);
        printf("%" PRIu64 " packets transmitted, %" PRIu64 " received, %" PRIu64
               "%% packet loss, time %" PRId64 " ms\n",
               tally->sent, tally->received,
               (tally->sent - tally->received) * 100 / MAX(tally->sent, 1),
               tally->elapsed_us / 1000);
        printf("rtt min/avg/max = %.3f/%.3f/%.3f ms\n", milliseconds(tally->least_us),
               milliseconds(mean_us), milliseconds(tally->most_us));
        return true;
    }
    if (!cli_open_json(cli))
        return false;
    fm_json_integer(cli->json, "lid", to->lid);
    fm_json_text(cli->json, "server", tally->received ? tally->name.text : NULL);
    fm_json_integer(cli->json, "sent", (int64_t)tally->sent);
    fm_json_integer(cli->json, "received", (int64_t)tally->received);
    fm_json_integer(cli->json, "min_us", tally->received ? tally->least_us : FM_UNKNOWN);
    fm_json_integer(cli->json, "mean_us", tally->received ? mean_us : FM_UNKNOWN);
    fm_json_integer(cli->json, "max_us", tally->received ? tally->most_us : FM_UNKNOWN);
    return cli_close_json(cli, true);
}

static bool run_client(struct cli *cli, uint32_t oui)
{
    uint64_t count = UINT64_MAX;
    struct fm_address to;
    if (!cli->operand_count)
        return cli_misuse(cli, "give a target, or -S to be the server");
    if (!cli_number(cli, "count", 0, UINT64_MAX, &count) ||
        !cli_address(cli, cli->operands[0], FM_REACH_LID, &to))
        return false;
    stop_on_signals(cli->context);
    struct tally tally = {0};
    double start = cli_now();
    while (tally.sent < count && !interrupted) {
        double next = cli_now() + INTERVAL_S;
        if (!ping_once(cli, &to, oui, &tally))
            return false;
        if (tally.sent < count && !interrupted && !cli_flag(cli, "flood"))
            cli_sleep_until(next);
    }
    tally.elapsed_us = microseconds_since(start);
    return report(cli, &to, &tally);
}

static bool run_server(struct cli *cli, uint32_t oui)
{
    if (cli->operand_count || cli_flag(cli, "count") || cli_flag(cli, "flood") ||
        cli_flag(cli, "json"))
        return cli_misuse(cli, "a server takes no target, -c, -f or --json");
    if (!cli_context(cli))
        return false;
    struct utsname host = {0};
    uname(&host);
    stop_on_signals(cli->context);
    return fm_ping_serve(cli->context, oui,
                         fm_label_format("%s.%s", host.nodename, host.domainname).text,
                         &cli->error);
}

static int run(struct cli *cli)
{
    uint64_t oui = FM_PING_DEFAULT_OUI;
    bool ok = cli_number(cli, "oui", 1, LARGEST_OUI, &oui) &&
              (cli_flag(cli, "Server") ? run_server : run_client)(cli, (uint32_t)oui);
    stop_on_signals(NULL);
    return ok ? EXIT_OK : cli_fail(cli);
}

const struct command ibping_command = {
    .name = "ibping",
    .summary = "Ping a port that runs an ibping server, or be that server",
    .operands = "[TARGET]",
    .max_operands = 1,
    .examples = "fabricmap ibping -S\n"
                "fabricmap ibping -c 3 'node01 mlx5_0'",
    .options =
        (const struct cli_option[]){
            {"count", 'c', "N", "stop after this many pings, not at Ctrl-C"},
            {"flood", 'f', NULL, "send each ping as soon as the last has ended"},
            {"oui", 'o', "N", "use this OUI; both ends must agree"},
            {"Server", 'S', NULL, "answer pings until interrupted"},
            {OPTION_LID},
            {OPTION_GUID},
            {OPTION_SM_PORT},
            {0},
        },
    .shared = OPTIONS_PORT | OPTIONS_NAME_MAP | OPTIONS_JSON,
    .classic = true,
    .run = run,
};
