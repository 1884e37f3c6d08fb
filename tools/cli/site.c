#include "cli/site.h"

#include "cli/site_file.h"

#include <private/cells.h>

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define SYSTEM_SITE "/etc/fabricmap/site.conf"

/* NULL if there is none. A link that leads nowhere is a fault, and not the absence of a file. */
static const char *choose_path(const struct cli *cli)
{
    const char *path = cli_value(cli, "site");
    if (path)
        return path;
    path = getenv(SITE_VARIABLE);
    if (path)
        return *path ? path : NULL;
    struct stat status;
    return lstat(SYSTEM_SITE, &status) != 0 && errno == ENOENT ? NULL : SYSTEM_SITE;
}

static bool was_typed(const struct cli *cli, const char *name)
{
    return name && cli_option_named(cli->command, name) && cli_flag(cli, name);
}

/* An expectation that names no nodes is for all of them, whatever the site says of some. */
static bool is_overruled(const struct cli *cli, const struct site_key *key)
{
    if (!(key->traits & KEY_ADDS))
        return was_typed(cli, key->name);
    const char *value;
    for (int at = 0; (value = cli_next_value(cli, key->name, &at));)
        if (strncmp(key->name, "expect", strlen("expect")) == 0 && !strchr(value, '='))
            return true;
    return false;
}

static bool suits_run(const struct cli *cli, const struct site_key *key)
{
    const char *command = cli->command->name;
    if (key->traits & KEY_OF_CHECK)
        return strcmp(command, "check") == 0;
    if (key->traits & KEY_JUDGES && strcmp(command, "counters") == 0)
        return cli_flag(cli, "prometheus") || cli_flag(cli, "listen");
    /* Only the devices that are named count, and the site's number is for the whole host. */
    if (strcmp(key->name, "expect-ports") == 0)
        return !cli->operand_count;
    return strcmp(key->name, "partial") != 0 || !cli_flag(cli, "lint");
}

static bool applies(const struct cli *cli, const struct site_setting *setting)
{
    const struct site_key *key = setting->key;
    return !setting->is_off && cli_option_named(cli->command, key->name) && suits_run(cli, key) &&
           !is_overruled(cli, key) && !was_typed(cli, key->yields_to);
}

/* Keeps only the settings that apply. */
static bool apply(struct cli *cli)
{
    struct site *site = cli->site;
    struct given_option *given = calloc(site->settings.count + cli->given_count + 1, sizeof *given);
    if (!given)
        return fm_fail_memory(&cli->error);
    size_t count = 0;
    for (size_t i = 0; i < site->settings.count; i++) {
        struct site_setting setting = site->settings.items[i];
        if (!applies(cli, &setting))
            continue;
        given[count] =
            (struct given_option){cli_option_named(cli->command, setting.key->name), setting.value};
        site->settings.items[count++] = setting;
    }
    site->settings.count = count;
    memcpy(given + count, cli->given, cli->given_count * sizeof *given);
    free(cli->given);
    cli->given = given;
    cli->given_count += (int)count;
    return true;
}

bool site_load(struct cli *cli)
{
    const char *path = cli->command->shared & OPTIONS_SITE ? choose_path(cli) : NULL;
    if (!path)
        return true;
    struct site *site = calloc(1, sizeof *site);
    if (!site)
        return fm_fail_memory(&cli->error);
    site->path = path;
    if (!site_read(site, &cli->error)) {
        site_free(site);
        return false;
    }
    cli->site = site;
    return apply(cli);
}

void site_free(struct site *site)
{
    if (!site)
        return;
    arena_free(&site->arena);
    free(site->settings.items);
    free(site);
}

/* It looks backwards, so that asking this at every line of a long file stays quick. */
static bool is_among_first(const struct site *site, size_t count, const char *name)
{
    while (count--)
        if (strcmp(site->settings.items[count].key->name, name) == 0)
            return true;
    return false;
}

bool site_gave(const struct cli *cli, const char *name)
{
    return cli->site && is_among_first(cli->site, cli->site->settings.count, name);
}

static const char *name_at(const struct site *site, size_t index)
{
    return site->settings.items[index].key->name;
}

static bool is_first_with_its_name(const struct site *site, size_t index)
{
    return !is_among_first(site, index, name_at(site, index));
}

void site_print(struct cli *cli, const char *prefix, FILE *stream)
{
    struct site *site = cli->site;
    if (!site || !site->settings.count)
        return;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", site->path);
    fprintf(stream, "%sSettings from %s", prefix, fm_text_clean(path));
    for (size_t i = 0; i < site->settings.count; i++)
        if (is_first_with_its_name(site, i))
            fprintf(stream, "%s %s", i ? "," : ":", name_at(site, i));
    fputs(".\n", stream);
    site->was_noted = true;
}

void site_note(struct cli *cli)
{
    if (!cli->site || cli->site->was_noted)
        return;
    fflush(stdout);
    site_print(cli, fm_label_format("fabricmap %s: ", cli->command->name).text, stderr);
}

void site_write_json(struct cli *cli, struct fm_json *json)
{
    if (!json_object_if(json, "site", cli->site))
        return;
    fm_json_text(json, "file", cli->site->path);
    fm_json_array(json, "settings");
    for (size_t i = 0; i < cli->site->settings.count; i++)
        if (is_first_with_its_name(cli->site, i))
            fm_json_text(json, NULL, name_at(cli->site, i));
    fm_json_end(json);
    fm_json_end(json);
    cli->site->was_noted = true;
}

static bool is_named_in(const char *message, const struct site_setting *setting)
{
    return setting->value && strstr(message, setting->key->traits & KEY_IS_PATH
                                                 ? setting->value
                                                 : fm_label_format("'%s'", setting->value).text);
}

void site_blame(struct cli *cli)
{
    for (size_t i = 0;
         cli->error.kind == FM_ERROR_INPUT && cli->site && i < cli->site->settings.count; i++) {
        const struct site_setting *setting = &cli->site->settings.items[i];
        if (is_named_in(cli->error.message, setting)) {
            fm_fail_while(&cli->error, "%s:%u", cli->site->path, setting->line);
            cli->site->was_noted = true;
            return;
        }
    }
}
