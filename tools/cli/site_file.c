#include "cli/site_file.h"

#include "base/input.h"

#include <ctype.h>
#include <fabricmap/check.h>
#include <private/expected_rate.h>
#include <stdio.h>
#include <string.h>

#define BLANKS " \t"

static bool is_number(const char *value, struct fm_error *error)
{
    uint64_t number;
    return fm_number_parse(value, 10, 0, UINT32_MAX, &number) ||
           fm_fail(error, FM_ERROR_INPUT, "'%s' is not a number", value);
}

static bool is_rate(const char *value, struct fm_error *error)
{
    struct stated_rate rate;
    return expected_rate_parse(value, &rate, error);
}

static bool is_port_count(const char *value, struct fm_error *error)
{
    unsigned count;
    return expected_ports_parse(value, &count, error);
}

static bool is_term(const char *value, struct fm_error *error)
{
    struct fm_filter *filter = fm_filter_new(error);
    bool ok = filter && fm_filter_add(filter, FM_FILTER_IGNORE, value, error);
    fm_filter_free(filter);
    return ok;
}

enum { LIST = KEY_JUDGES | KEY_REPEATS | KEY_ADDS, RULES = KEY_IS_FLAG | KEY_OF_CHECK };

/* Keys themselves have no place here, since every user of `local` must be able to read the file. */
static const struct site_key keys[] = {
    {"expect", LIST, NULL, is_rate},
    {"expect-ports", LIST, NULL, is_port_count},
    {"expect-master", KEY_JUDGES, NULL, NULL},
    {"allow-sm", KEY_JUDGES | KEY_REPEATS, NULL, NULL},
    {"ignore", LIST, NULL, is_term},
    {"ignore-file", LIST | KEY_IS_PATH, NULL, NULL},
    {"thresholds", LIST | KEY_IS_PATH, NULL, NULL},
    {"baseline", KEY_JUDGES | KEY_IS_PATH, "interval", NULL},
    {"plan", KEY_JUDGES | KEY_REPEATS | KEY_IS_PATH, NULL, NULL},
    {"columns", KEY_JUDGES, "plan", NULL},
    {"sheet", KEY_JUDGES, "plan", NULL},
    {"encoding", KEY_JUDGES, "plan", NULL},
    {"labels", KEY_JUDGES | KEY_REPEATS, "plan", NULL},
    {"partial", KEY_JUDGES | KEY_IS_FLAG, "plan", NULL},
    {"firmware", RULES, NULL, NULL},
    {"partitions", RULES, NULL, NULL},
    {"phy", RULES, NULL, NULL},
    {"routes", RULES, NULL, NULL},
    {"node-name-map", KEY_IS_PATH, NULL, NULL},
    {"m-key-file", KEY_IS_PATH, NULL, NULL},
    {"vs-key-file", KEY_IS_PATH, NULL, NULL},
    {"config", KEY_IS_PATH, NULL, NULL},
    {"Ca", 0, NULL, NULL},
    {"Port", 0, "Ca", is_number},
    {"pkey-idx", 0, NULL, is_number},
    {"timeout", 0, NULL, is_number},
};

static const struct site_key *find_key(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (strcasecmp(keys[i].name, name) == 0)
            return &keys[i];
    return NULL;
}

/* As in a shell, quotes may enclose the value, and only a '#' that begins a word is a comment. */
static char *take_value(char *text)
{
    char *end = *text == '\'' || *text == '"' ? strchr(text + 1, *text) : NULL;
    if (end && strchr("#", end[1 + strspn(end + 1, BLANKS)])) {
        *end = '\0';
        return text + 1;
    }
    for (char *at = text; (at = strchr(at, '#')); at++)
        if (at == text || isblank((unsigned char)at[-1]))
            *at = '\0';
    return strchr("'\"", *text) && *text ? NULL : text_trim(text);
}

static bool is_among(const char *word, const char *const *words)
{
    while (*words && strcasecmp(*words, word) != 0)
        words++;
    return *words != NULL;
}

static bool take_flag(struct site_setting *setting, const char *value, struct fm_error *error)
{
    setting->is_off = is_among(value, (const char *[]){"no", "false", "off", "0", NULL});
    return setting->is_off ||
           is_among(value, (const char *[]){"", "yes", "true", "on", "1", NULL}) ||
           fm_fail(error, FM_ERROR_INPUT, "%s must be yes or no", setting->key->name);
}

static const char *keep_value(struct site *site, const struct site_key *key, const char *value)
{
    const char *slash = strrchr(site->path, '/');
    int folder =
        key->traits & KEY_IS_PATH && *value != '/' && slash ? (int)(slash + 1 - site->path) : 0;
    size_t size = folder + strlen(value) + 1;
    char *kept = arena_alloc(&site->arena, size);
    if (kept)
        snprintf(kept, size, "%.*s%s", folder, site->path, value);
    return kept;
}

static bool add_setting(struct site *site, struct site_setting setting, const char *value,
                        struct fm_error *error)
{
    const struct site_key *key = setting.key;
    for (size_t i = 0; !(key->traits & KEY_REPEATS) && i < site->settings.count; i++)
        if (site->settings.items[i].key == key)
            return fm_fail(error, FM_ERROR_INPUT, "%s was already set at line %u", key->name,
                           site->settings.items[i].line);
    if (!value)
        return fm_fail(error, FM_ERROR_INPUT, "put quotes round the whole value, or none");
    if (key->traits & KEY_IS_FLAG)
        return take_flag(&setting, value, error) &&
               (ARRAY_PUSH(site->settings, setting) || fm_fail_memory(error));
    if (!*value)
        return fm_fail(error, FM_ERROR_INPUT, "%s needs a value", key->name);
    if (key->is_valid && !key->is_valid(value, error))
        return false;
    setting.value = keep_value(site, key, value);
    return (setting.value && ARRAY_PUSH(site->settings, setting)) || fm_fail_memory(error);
}

/* "expect = 4xNDR" or, as it would be typed, "--expect 4xNDR". */
static bool take_line(struct site *site, char *line, unsigned number, struct fm_error *error)
{
    /* Text that is copied from a web page has no-break spaces. */
    for (char *at = line; (at = strstr(at, "\u00a0"));)
        at[0] = at[1] = ' ';
    line = text_trim(line);
    if (!*line || *line == '#')
        return true;
    line += strncmp(line, "--", 2) == 0 ? 2 : 0;
    size_t length = strcspn(line, BLANKS "=");
    char *value = line + length + strspn(line + length, BLANKS);
    value += *value == '=';
    value = take_value(value + strspn(value, BLANKS));
    line[length] = '\0';
    const struct site_key *key = find_key(line);
    if (!key)
        return fm_fail(error, FM_ERROR_INPUT,
                       "a site file has no setting '%.40s'; 'man fabricmap' lists them", line);
    return add_setting(site, (struct site_setting){.key = key, .line = number}, value, error);
}

bool site_read(struct site *site, struct fm_error *error)
{
    struct input input;
    bool ok = input_read_text(&input, site->path, error);
    for (char *line; ok && (line = input_next_line(&input));)
        ok = take_line(site, line, input.line, error) ||
             fm_fail_while(error, "%s:%u", input.name, input.line);
    input_free(&input);
    return ok;
}
