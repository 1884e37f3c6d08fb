/* From options and ibdiag.conf to an open local port. */
#include "cli/cli.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_TIMEOUT_MS = 3600 * 1000 };

static void trace(const char *line, bool trouble, void *user)
{
    const struct cli *cli = user;
    if (trouble || cli_flag(cli, "debug"))
        cli_warn(cli, "%s", line);
}

static bool load_config(struct cli *cli, struct fm_options *options)
{
    const char *path = cli_value(cli, "config");
    if (fm_options_load(options, path ? path : FM_DEFAULT_CONFIG, &cli->error))
        return true;
    if (path || !cli->error.system_error || cli->error.kind != FM_ERROR_INPUT)
        return false;
    /* A site may hide the file from users, for the keys in it. */
    if (cli->error.system_error != ENOENT)
        cli_warn(cli, "%s; going on without it", cli->error.message);
    return true;
}

bool cli_key(struct cli *cli, const char *name, uint64_t *key)
{
    const char *text = cli_value(cli, name);
    if (!text)
        return true;
    if (!isdigit((unsigned char)*text))
        text = getpass(fm_label_format("%s: ", name).text);
    /* A key with a typing error is still a secret, so it is not quoted. */
    return (text && fm_number_parse(text, 0, 0, UINT64_MAX, key)) ||
           cli_misuse(cli, "the key for --%s is not a 64-bit number", name);
}

static bool apply_options(struct cli *cli, struct fm_options *options)
{
    uint64_t port = options->port;
    uint64_t timeout = options->timeout_ms;
    uint64_t window = 0;
    uint64_t pkey_index = 0;
    if (!cli_number(cli, "Port", 0, FM_MAX_PORT, &port) ||
        !cli_number(cli, "timeout", 1, LONGEST_TIMEOUT_MS, &timeout) ||
        !cli_number(cli, "outstanding_smps", 0, FM_MAX_WINDOW, &window) ||
        !cli_number(cli, "pkey-idx", 0, UINT16_MAX, &pkey_index) ||
        !cli_key(cli, "m_key", &options->m_key) || !cli_key(cli, "smkey", &options->sa_key))
        return false;
    options->port = (unsigned)port;
    options->timeout_ms = (unsigned)timeout;
    options->smp_window = (unsigned)window;
    options->has_pkey_index = cli_value(cli, "pkey-idx");
    options->pkey_index = (uint16_t)pkey_index;
    options->m_key_file = cli_value(cli, "m-key-file");
    options->vs_key_file = cli_value(cli, "vs-key-file");
    const char *device = cli_value(cli, "Ca");
    if (device)
        snprintf(options->device, sizeof options->device, "%s", device);
    /* ibtracert has a --errors of its own, so its -e has another long name. */
    const char *errors = strcmp(cli->command->name, "ibtracert") == 0 ? "mad-errors" : "errors";
    if (cli_flag(cli, errors) || cli_flag(cli, "debug")) {
        options->trace = trace;
        options->trace_user = cli;
    }
    return true;
}

struct fm_context *cli_context(struct cli *cli)
{
    struct fm_options options = {.size = sizeof options};
    double deadline = 0;
    if (cli->context || !cli_seconds(cli, "deadline", &deadline) || !load_config(cli, &options) ||
        !apply_options(cli, &options))
        return cli->context;
    cli->deadline = deadline > 0 ? cli_now() + deadline : HUGE_VAL;
    cli->context = fm_context_open(&options, &cli->error);
    if (cli->context)
        fm_context_set_deadline(cli->context, (uint64_t)(deadline * 1000));
    return cli->context;
}

bool cli_wait_for_second_reading(struct cli *cli, double moment)
{
    if (cli->stopped)
        return fm_fail(&cli->error, FM_ERROR_STOPPED,
                       "the first reading was stopped, so there is no growth to judge");
    if (isatty(STDERR_FILENO) || cli_flag(cli, "verbose"))
        cli_warn(cli, "read the counters; reading them again after %s s",
                 cli_value(cli, "interval"));
    while (cli_now() < moment)
        cli_sleep_until(moment);
    double deadline = 0;
    cli_seconds(cli, "deadline", &deadline);
    fm_context_set_deadline(cli->context, (uint64_t)(deadline * 1000));
    return true;
}
