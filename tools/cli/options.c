/* Command lines, and the help that describes them. */
#include "cli/cli.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS = 96, FIRST_LONG_CODE = 256, OPERAND_CODE = 1, HELP_COLUMN = 30 };
enum { LONGEST_SECONDS = 1000000 };

static const struct {
    unsigned group; /* 0 for every command */
    struct cli_option option;
} shared_options[] = {
    {OPTIONS_FROM,
     {"from", 0, "FILE", "read a saved fabric, not the live one; - is standard input"}},
    {OPTIONS_SITE, {"site", 0, "FILE", "take settings from FILE (/etc/fabricmap/site.conf)"}},
    {OPTIONS_JSON, {"json", 0, NULL, "print JSON"}},
    {OPTIONS_NAGIOS, {"nagios", 0, NULL, "print and exit as a monitoring plugin does"}},
    {OPTIONS_NAME_MAP, {"node-name-map", 0, "FILE", "name nodes by this map of GUIDs"}},
    {OPTIONS_WINDOW,
     {"outstanding_smps", 'o', "N", "SMPs in flight (8; at most 2 go to one node)"}},
    {OPTIONS_WINDOW, {"deadline", 0, "SECONDS", "stop scanning then, and show what was read"}},
    {OPTIONS_PORT, {"Ca", 'C', "DEVICE", "use this local device"}},
    {OPTIONS_PORT, {"Port", 'P', "N", "use this local port"}},
    {OPTIONS_PORT, {"timeout", 't', "MS", "the longest wait for one reply (1000)"}},
    {OPTIONS_PORT, {"m_key", 'y', "KEY", "the M_Key for SMPs; give x to be asked for it"}},
    {OPTIONS_PORT, {"m-key-file", 0, "FILE", "OpenSM's guid2mkey, if each port has its own M_Key"}},
    {OPTIONS_PORT, {"pkey-idx", 'Y', "INDEX", "send all but SMPs with this P_Key of the port"}},
    {OPTIONS_VS_KEYS, {"vs-key-file", 0, "FILE", "the SM's guid2vskey, if it sets VS_Keys"}},
    {OPTIONS_PORT, {"config", 'z', "FILE", "read this in place of ibdiag.conf"}},
    {OPTIONS_PORT, {"errors", 'e', NULL, "show lost and refused MADs on standard error"}},
    {OPTIONS_PORT, {"debug", 'd', NULL, "show every MAD on standard error"}},
    {OPTIONS_PORT, {"verbose", 'v', NULL, "say more"}},
    {0, {"help", 'h', NULL, "show this help"}},
    {0, {"version", 'V', NULL, "show the version"}},
};

struct option_list {
    const struct cli_option *options[MAX_OPTIONS];
    char letters[MAX_OPTIONS]; /* 0 where an earlier option has the letter */
    int count;
};

static void list_add(struct option_list *list, const struct cli_option *option)
{
    for (int i = 0; i < list->count; i++)
        if (strcmp(list->options[i]->name, option->name) == 0)
            return;
    if (list->count == MAX_OPTIONS)
        abort();
    if (!memchr(list->letters, option->letter, list->count))
        list->letters[list->count] = option->letter;
    list->options[list->count++] = option;
}

static struct option_list options_of(const struct command *command)
{
    struct option_list list = {0};
    for (const struct cli_option *option = command->options; option && option->name; option++)
        list_add(&list, option);
    for (size_t i = 0; i < sizeof shared_options / sizeof *shared_options; i++)
        if (!shared_options[i].group || shared_options[i].group & command->shared)
            list_add(&list, &shared_options[i].option);
    return list;
}

const struct cli_option *cli_option_named(const struct command *command, const char *name)
{
    struct option_list list = options_of(command);
    for (int i = 0; i < list.count; i++)
        if (strcmp(list.options[i]->name, name) == 0)
            return list.options[i];
    return NULL;
}

static void print_indented(const char *lines, FILE *stream)
{
    while (*lines) {
        int length = (int)strcspn(lines, "\n");
        fprintf(stream, "  %.*s\n", length, lines);
        lines += length + (lines[length] != '\0');
    }
}

void cli_print_help(const struct command *command, FILE *stream)
{
    fprintf(stream, "Usage: fabricmap %s [options]%s%s\n\n%s.\n\nOptions:\n", command->name,
            command->operands ? " " : "", command->operands ? command->operands : "",
            command->summary);
    struct option_list list = options_of(command);
    for (int i = 0; i < list.count; i++) {
        const struct cli_option *option = list.options[i];
        struct fm_label spelling = fm_label_format(
            "%s --%s %s", list.letters[i] ? fm_label_format("-%c,", list.letters[i]).text : "   ",
            option->name, option->argument ? option->argument : "");
        fprintf(stream, "  %-*s %s\n", HELP_COLUMN, spelling.text, option->help);
    }
    if (command->notes)
        fprintf(stream, "\n%s\n", command->notes);
    fputs("\nExamples:\n", stream);
    print_indented(command->examples, stream);
}

struct getopt_tables {
    struct option longs[MAX_OPTIONS + 1];
    char shorts[2 * MAX_OPTIONS + 3];
};

static struct getopt_tables tables_of(const struct option_list *list)
{
    /* '-' hands over operands in their order, and ':' reports a missing value. */
    struct getopt_tables tables = {.shorts = "-:"};
    char *shorts = tables.shorts + 2;
    for (int i = 0; i < list->count; i++) {
        bool takes_value = list->options[i]->argument != NULL;
        tables.longs[i] =
            (struct option){list->options[i]->name, takes_value, NULL, FIRST_LONG_CODE + i};
        if (list->letters[i])
            *shorts++ = list->letters[i];
        if (list->letters[i] && takes_value)
            *shorts++ = ':';
    }
    return tables;
}

static bool refuse_option(struct cli *cli, int code, const char *word)
{
    if (code == ':')
        return cli_misuse(cli, "%s needs a value", word);
    if (optopt >= FIRST_LONG_CODE)
        return cli_misuse(cli, "'%s' takes no value", word);
    if (optopt >= '0' && optopt <= '9')
        return cli_misuse(cli, "'%s' is negative, and no number here can be", word);
    if (optopt)
        return cli_misuse(cli, "unknown option -%c", optopt);
    return cli_misuse(cli, "unknown or ambiguous option '%s'", word);
}

static const struct cli_option *option_for(const struct option_list *list, int code)
{
    if (code >= FIRST_LONG_CODE)
        return list->options[code - FIRST_LONG_CODE];
    return list->options[(const char *)memchr(list->letters, code, list->count) - list->letters];
}

bool cli_parse(struct cli *cli, int argc, char **argv)
{
    size_t most_options = 1; /* each letter of "-abc" is one */
    for (int i = 1; i < argc; i++)
        most_options += strlen(argv[i]);
    cli->given = calloc(most_options, sizeof *cli->given);
    cli->operands = calloc(argc, sizeof *cli->operands);
    if (!cli->given || !cli->operands)
        return fm_fail_memory(&cli->error);

    struct option_list list = options_of(cli->command);
    struct getopt_tables tables = tables_of(&list);
    for (;;) {
        const char *word = argv[optind];
        int code = getopt_long(argc, argv, tables.shorts, tables.longs, NULL);
        if (code == -1)
            break;
        if (code == '?' || code == ':')
            return refuse_option(cli, code, word);
        if (code == OPERAND_CODE)
            cli->operands[cli->operand_count++] = optarg;
        else
            cli->given[cli->given_count++] = (struct given_option){option_for(&list, code), optarg};
    }
    cli->operands_before_dashes = cli->operand_count;
    while (optind < argc)
        cli->operands[cli->operand_count++] = argv[optind++];
    return cli->operand_count <= cli->command->max_operands ||
           cli_misuse(cli, "unexpected argument '%s'", cli->operands[cli->command->max_operands]);
}

/* Shared code may ask about an option that this command lacks, so any command's counts. */
static void insist_on_option(const char *name)
{
    for (size_t i = 0; i < sizeof shared_options / sizeof *shared_options; i++)
        if (strcmp(shared_options[i].option.name, name) == 0)
            return;
    for (const struct command *const *command = cli_commands; *command; command++)
        for (const struct cli_option *option = (*command)->options; option && option->name;
             option++)
            if (strcmp(option->name, name) == 0)
                return;
    fprintf(stderr, "fabricmap: internal error: no command has an option --%s\n", name);
    abort();
}

int cli_flag(const struct cli *cli, const char *name)
{
    insist_on_option(name);
    int count = 0;
    for (int i = 0; i < cli->given_count; i++)
        count += strcmp(cli->given[i].option->name, name) == 0;
    return count;
}

const char *cli_next_value(const struct cli *cli, const char *name, int *position)
{
    insist_on_option(name);
    while (*position < cli->given_count) {
        const struct given_option *given = &cli->given[(*position)++];
        if (strcmp(given->option->name, name) == 0)
            return given->value;
    }
    return NULL;
}

const char *cli_value_at(const struct cli *cli, const char *name, int index)
{
    insist_on_option(name);
    for (int i = 0; i < cli->given_count; i++)
        if (strcmp(cli->given[i].option->name, name) == 0 && index-- == 0)
            return cli->given[i].value;
    return NULL;
}

const char *cli_value(const struct cli *cli, const char *name)
{
    return cli_value_at(cli, name, cli_flag(cli, name) - 1);
}

bool cli_join(struct cli *cli, const char *name, char **list)
{
    const char *value;
    for (int at = 0; (value = cli_next_value(cli, name, &at));) {
        char *longer;
        if (asprintf(&longer, "%s%s%s", *list ? *list : "", *list ? "," : "", value) < 0)
            return fm_fail_memory(&cli->error);
        free(*list);
        *list = longer;
    }
    return true;
}

bool cli_parse_number(struct cli *cli, const char *what, const char *text, uint64_t min,
                      uint64_t max, uint64_t *value)
{
    /* To infiniband-diags, and so to scripts written for it, a leading 0 means octal. */
    return fm_number_parse(text, cli->command->classic ? 0 : 10, min, max, value) ||
           cli_misuse(cli, "'%s' is not %s: give a number from %" PRIu64 " to %" PRIu64, text, what,
                      min, max);
}

bool cli_number(struct cli *cli, const char *name, uint64_t min, uint64_t max, uint64_t *value)
{
    const char *text = cli_value(cli, name);
    return !text || cli_parse_number(cli, fm_label_format("a value for --%s", name).text, text, min,
                                     max, value);
}

bool cli_seconds(struct cli *cli, const char *name, double *seconds)
{
    const char *text = cli_value(cli, name);
    if (!text)
        return true;
    char *end;
    double parsed = strtod(text, &end);
    if (*end || !(parsed >= 0.001 && parsed <= LONGEST_SECONDS))
        return cli_misuse(cli, "'%s' is not a time for --%s: give seconds, from 0.001 to %d", text,
                          name, LONGEST_SECONDS);
    *seconds = parsed;
    return true;
}

bool cli_at_most_one(struct cli *cli, const char *const *names)
{
    const char *first = NULL;
    for (; *names; names++) {
        if (!cli_flag(cli, *names))
            continue;
        if (first)
            return cli_misuse(cli, "give --%s or --%s, not both", first, *names);
        first = *names;
    }
    return true;
}

unsigned cli_last_choice(const struct cli *cli, const struct choice *options)
{
    for (int i = cli->given_count; i-- > 0;)
        for (const struct choice *option = options; option->name; option++)
            if (strcmp(option->name, cli->given[i].option->name) == 0)
                return option->bits;
    return 0;
}

enum fm_format cli_format(const struct cli *cli)
{
    if (cli_flag(cli, "json"))
        return FM_FORMAT_JSON;
    return cli_flag(cli, "csv") ? FM_FORMAT_CSV : FM_FORMAT_TEXT;
}
