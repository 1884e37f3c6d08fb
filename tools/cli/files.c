#include "cli/files.h"

#include "base/destination.h"
#include "cli/site_file.h"

#include <private/file_kind.h>
#include <string.h>
#include <unistd.h>

/* A file that the command line or the site file names. */
struct named_file {
    const char *path;   /* NULL past the last */
    const char *option; /* NULL for an operand */
    enum file_use use;
};

/* Any other option that takes a file is taken to read it, so that a new one is safe by default. */
static enum file_use use_of(const struct cli_option *option)
{
    static const char *const outputs[] = {"output", "html", "junit", "cache", "state", "mapping"};
    const char *argument = option->argument;
    if (!argument || (strcmp(argument, "FILE") != 0 && strcmp(argument, "SNAPSHOT") != 0))
        return NO_FILE;
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++)
        if (strcmp(option->name, outputs[i]) == 0)
            return FILE_WRITTEN;
    return FILE_READ;
}

static struct named_file file_at(const struct cli *cli, int index)
{
    if (index < cli->given_count) {
        const struct given_option *given = &cli->given[index];
        enum file_use use = use_of(given->option);
        /* Of an output that is given twice, only the last is written. */
        if (use == FILE_WRITTEN && given->value != cli_value(cli, given->option->name))
            use = NO_FILE;
        return (struct named_file){given->value ? given->value : "", given->option->name, use};
    }
    index -= cli->given_count;
    if (index < cli->operand_count)
        return (struct named_file){cli->operands[index], NULL, cli->command->operand_use};
    bool is_site = index == cli->operand_count && cli->site;
    return (struct named_file){is_site ? cli->site->path : NULL, "site", FILE_READ};
}

static struct fm_label label_of(struct named_file file)
{
    if (file.use == FILE_READ && is_dash(file.path))
        return fm_label_format("standard input");
    return file.option ? fm_label_format("--%s %s", file.option, file.path)
                       : fm_label_format("%s", file.path);
}

static bool is_input_at(const char *input, const struct destination *destination)
{
    struct stat status;
    return (is_dash(input) ? fstat(STDIN_FILENO, &status) : stat(input, &status)) == 0 &&
           S_ISREG(status.st_mode) && is_same_file(&status, &destination->status);
}

/* Two descriptors, or one device, take both outputs one after the other. */
static bool is_output_at(const char *output, const struct destination *destination)
{
    struct destination other;
    if (!destination_find(&other, output) || !is_same_file(&other.status, &destination->status))
        return false;
    if (other.kind == TO_NEW_FILE)
        return strcmp(basename(other.path), basename(destination->path)) == 0;
    return other.kind == TO_OLD_FILE || destination->kind == TO_OLD_FILE;
}

/* A saved fabric may be written again in its own format, as `--diff F --cache F` does each day. */
static bool is_rewrite(const struct cli *cli, struct named_file output,
                       const struct destination *destination)
{
    if (destination->kind != TO_OLD_FILE)
        return false;
    if (strcmp(cli->command->name, "snapshot") == 0)
        return file_is_snapshot(output.path);
    return same_text(output.option, "cache") && file_is_cache(output.path);
}

/* `snapshot --anonymize good.json` looks as if it read that file. Its names could not be had back.
 */
static bool loses_names(const struct cli *cli, struct named_file output,
                        const struct destination *destination)
{
    if (destination->kind != TO_OLD_FILE || !cli_flag(cli, "anonymize") ||
        !file_is_snapshot(output.path))
        return false;
    return !file_is_anonymous(output.path) || same_text(output.option, "mapping");
}

static bool check_output(struct cli *cli, struct named_file output, int own_index)
{
    struct destination destination;
    /* If it cannot be written, that is said after the verdict. */
    if (!destination_find(&destination, output.path))
        return true;
    if (loses_names(cli, output, &destination))
        return cli_misuse(cli,
                          "the output (%s) would destroy a snapshot: give it another file. To "
                          "anonymize a saved fabric, name that with --from",
                          label_of(output).text);
    struct named_file other;
    for (int i = 0; (other = file_at(cli, i)).path; i++) {
        if (other.use == FILE_READ && is_input_at(other.path, &destination) &&
            !is_rewrite(cli, output, &destination))
            return cli_misuse(cli,
                              "the output (%s) would destroy an input (%s): give it another file",
                              label_of(output).text, label_of(other).text);
        if (other.use == FILE_WRITTEN && i != own_index && is_output_at(other.path, &destination))
            return cli_misuse(cli, "%s and %s are one file: give them different files",
                              label_of(output).text, label_of(other).text);
    }
    struct stat stream;
    for (int number = STDOUT_FILENO; number <= STDERR_FILENO; number++)
        if (destination.kind == TO_OLD_FILE && fstat(number, &stream) == 0 &&
            is_same_file(&stream, &destination.status))
            return cli_misuse(cli,
                              "the output (%s) would replace the file that standard %s goes to",
                              label_of(output).text, number == STDOUT_FILENO ? "output" : "error");
    return true;
}

/* Most programs take -o for their output. Here it has that meaning only in snapshot and export. */
static bool check_window(struct cli *cli)
{
    const char *text = cli_value(cli, "outstanding_smps");
    if (!text || !text[strspn(text, "-+0123456789")] ||
        fm_number_parse(text, 0, 0, UINT64_MAX, &(uint64_t){0}))
        return true;
    const char *way = "this command has no --output, so redirect its standard output";
    if (cli_option_named(cli->command, "output"))
        way = "to write a file, give --output";
    else if (cli->command->operand_use == FILE_WRITTEN)
        way = "this command has no --output, and takes its file as an argument";
    return cli_misuse(cli,
                      "'%s' is not a number of SMPs in flight, which -o and "
                      "--outstanding_smps set: %s",
                      text, way);
}

bool cli_check_files(struct cli *cli)
{
    struct named_file file;
    for (int i = 0; (file = file_at(cli, i)).path; i++)
        if (file.use == FILE_WRITTEN && !check_output(cli, file, i))
            return false;
    return check_window(cli);
}

struct fm_output *cli_output_open(struct cli *cli, const char *path)
{
    struct destination destination;
    if (!cli->stopped || !destination_find(&destination, path) || destination.kind != TO_OLD_FILE)
        return fm_output_open(path, &cli->error);
    char beside[PATH_MAX + sizeof ".partial"];
    snprintf(beside, sizeof beside, "%s.partial", path);
    if (!check_output(cli, (struct named_file){beside, NULL, FILE_WRITTEN}, -1))
        return NULL;
    struct fm_output *output = fm_output_open(beside, &cli->error);
    if (output)
        cli_warn(cli, "the scan was stopped, so %s stays as it was; what was read goes to %s", path,
                 beside);
    else
        fm_fail_while(&cli->error, "the scan was stopped, so %s stays as it was", path);
    return output;
}
