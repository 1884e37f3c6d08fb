/* ibdiag.conf: lines of name=value, with # comments. */
#include <fabricmap/context.h>

#include "base/input.h"
#include "base/memory.h"

#include <stdio.h>
#include <string.h>

struct setting {
    const struct input *input;
    const char *name;
    const char *value;
};

static bool take_number(const struct setting *setting, uint64_t max, uint64_t *number,
                        struct fm_error *error)
{
    /* The value may be a key, so it is not quoted. */
    return fm_number_parse(setting->value, 0, 0, max, number) ||
           fm_fail_at(error, setting->input->name, setting->input->line,
                      "%s must be a number from 0 to %ju", setting->name, (uintmax_t)max);
}

static bool take_unsigned(const struct setting *setting, unsigned max, unsigned *number,
                          struct fm_error *error)
{
    uint64_t wide;
    if (!take_number(setting, max, &wide, error))
        return false;
    *number = (unsigned)wide;
    return true;
}

static bool take_flag(const struct setting *setting, const char *set_by, bool *flag,
                      struct fm_error *error)
{
    if (strcasecmp(setting->value, "true") != 0 && strcasecmp(setting->value, "false") != 0)
        return fm_fail_at(error, setting->input->name, setting->input->line,
                          "%s must be true or false", setting->name);
    *flag = strcasecmp(setting->value, set_by) == 0;
    return true;
}

static bool apply(struct fm_options *options, const struct setting *setting, struct fm_error *error)
{
    if (strcasecmp(setting->name, "CA") == 0)
        snprintf(options->device, sizeof options->device, "%s", setting->value);
    if (strcasecmp(setting->name, "Port") == 0)
        return take_unsigned(setting, FM_MAX_PORT, &options->port, error);
    if (strcasecmp(setting->name, "timeout") == 0)
        return take_unsigned(setting, INT32_MAX, &options->timeout_ms, error);
    if (strcasecmp(setting->name, "m_key") == 0)
        return take_number(setting, UINT64_MAX, &options->m_key, error);
    if (strcasecmp(setting->name, "sa_key") == 0)
        return take_number(setting, UINT64_MAX, &options->sa_key, error);
    if (strcasecmp(setting->name, "MLX_EPI") == 0)
        return take_flag(setting, "false", &options->skip_fdr10, error);
    if (strcasecmp(setting->name, "nd_format") == 0)
        return take_flag(setting, "true", &options->nd_format, error);
    /* The file belongs to infiniband-diags, whose later versions may know more names. */
    return true;
}

static bool read_line(struct fm_options *options, const struct input *input, char *line,
                      struct fm_error *error)
{
    line[strcspn(line, "#")] = '\0';
    char *equals = strchr(line, '=');
    if (!equals)
        return !*text_trim(line) ||
               fm_fail_at(error, input->name, input->line, "expected name=value");
    *equals = '\0';
    struct setting setting = {input, text_trim(line), text_trim(equals + 1)};
    return apply(options, &setting, error);
}

bool fm_options_load(struct fm_options *options, const char *path, struct fm_error *error)
{
    struct fm_options loaded;
    sized_copy(&loaded, sizeof loaded, options);
    struct input input;
    bool ok = input_read_text(&input, path, error);
    for (char *line; ok && (line = input_next_line(&input));)
        ok = read_line(&loaded, &input, line, error);
    input_free(&input);
    if (ok)
        sized_return(options, &loaded, sizeof loaded);
    return ok;
}
