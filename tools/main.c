#include "cli/cli.h"
#include "cli/files.h"
#include "cli/site.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The build lists the files in native/ and classic/ in commands.def. */
#define COMMAND(name) extern const struct command name##_command;
#include "commands.def"
#undef COMMAND

#define COMMAND(name) &name##_command,
const struct command *const cli_commands[] = {
#include "commands.def"
    NULL,
};

static const struct command *find_command(const char *name)
{
    const struct command *const *command = cli_commands;
    while (*command && strcmp((*command)->name, name) != 0)
        command++;
    return *command;
}

static void list_commands(const char *heading, bool classic, FILE *stream)
{
    fprintf(stream, "\n%s:\n", heading);
    for (const struct command *const *command = cli_commands; *command; command++)
        if ((*command)->classic == classic)
            fprintf(stream, "  %-14s %s\n", (*command)->name, (*command)->summary);
}

static void print_overview(FILE *stream)
{
    fputs("Usage: fabricmap COMMAND [options]\n", stream);
    list_commands("Commands", false, stream);
    list_commands("Classic commands, with the flags and output of infiniband-diags", true, stream);
    fputs("\n'fabricmap COMMAND --help' says more.\n", stream);
}

static int print_version(void)
{
    printf("fabricmap %s\n", fm_version());
    return EXIT_OK;
}

static int parse_and_run(struct cli *cli, int argc, char **argv)
{
    cli->nagios = nagios_is_among(cli->command, argv);
    if (!cli_parse(cli, argc, argv))
        return cli_fail(cli);
    cli->nagios = cli_flag(cli, "nagios");
    if (cli->nagios && !nagios_check_options(cli))
        return cli_fail(cli);
    if (cli_flag(cli, "version"))
        return print_version();
    if (!cli_flag(cli, "help"))
        return site_load(cli) && cli_check_files(cli) ? cli->command->run(cli) : cli_fail(cli);
    cli_print_help(cli->command, stdout);
    return EXIT_OK;
}

static int run(const struct command *command, int argc, char **argv)
{
    /* A process that a signal kills keeps its place in ibsim, so a closed pipe is an error. */
    signal(SIGPIPE, SIG_IGN);
    /* Likewise a file past its size limit, whose draft must then be removed. */
    signal(SIGXFSZ, SIG_IGN);
    static char output_buffer[128 * 1024];
    if (!isatty(STDOUT_FILENO))
        setvbuf(stdout, output_buffer, _IOFBF, sizeof output_buffer);
    struct cli cli = {.command = command};
    int status = parse_and_run(&cli, argc, argv);
    if (!cli.has_noted_subnets)
        cli_note_subnets(&cli, cli.fabric, NULL);
    site_note(&cli);
    site_free(cli.site);
    fm_fabric_free(cli.joined);
    fm_fabric_free(cli.fabric);
    fm_name_map_free(cli.name_map);
    fm_context_close(cli.context);
    free(cli.given);
    free(cli.operands);
    return cli_finish_output(&cli, status);
}

static int run_without_command(const char *word)
{
    if (!word) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(word, "--version") == 0 || strcmp(word, "-V") == 0)
        return print_version();
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_overview(stdout);
        return EXIT_OK;
    }
    struct fm_label shown = fm_label_format("%s", word);
    fprintf(stderr, "fabricmap: unknown command '%s'; see 'fabricmap --help'\n",
            fm_text_clean(shown.text));
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    if (argc < 1)
        return EXIT_USAGE;
    const struct command *linked = find_command(basename(argv[0]));
    if (linked && linked->classic)
        return run(linked, argc, argv);
    const struct command *named = argv[1] ? find_command(argv[1]) : NULL;
    return named ? run(named, argc - 1, argv + 1) : run_without_command(argv[1]);
}
