/* ibdiag.conf. */
#include <fabricmap/context.h>

#include "base/memory.h"
#include "base/settings.h"

#include <stdio.h>
#include <strings.h>

static bool take_unsigned(const struct setting *setting, unsigned max, unsigned *number,
                          struct fm_error *error)
{
    uint64_t wide;
    if (!setting_number(setting, max, &wide, error))
        return false;
    *number = (unsigned)wide;
    return true;
}

static bool take_opposite(const struct setting *setting, bool *flag, struct fm_error *error)
{
    if (strcasecmp(setting->value, "true") != 0 && strcasecmp(setting->value, "false") != 0)
        return fm_fail_at(error, setting->file, setting->line, "%s must be true or false",
                          setting->name);
    *flag = strcasecmp(setting->value, "false") == 0;
    return true;
}

static bool apply(const struct setting *setting, void *user, struct fm_error *error)
{
    struct fm_options *options = user;
    if (strcasecmp(setting->name, "CA") == 0)
        snprintf(options->device, sizeof options->device, "%s", setting->value);
    if (strcasecmp(setting->name, "Port") == 0)
        return take_unsigned(setting, FM_MAX_PORT, &options->port, error);
    if (strcasecmp(setting->name, "timeout") == 0)
        return take_unsigned(setting, INT32_MAX, &options->timeout_ms, error);
    if (strcasecmp(setting->name, "m_key") == 0)
        return setting_number(setting, UINT64_MAX, &options->m_key, error);
    if (strcasecmp(setting->name, "sa_key") == 0)
        return setting_number(setting, UINT64_MAX, &options->sa_key, error);
    if (strcasecmp(setting->name, "MLX_EPI") == 0)
        return take_opposite(setting, &options->skip_fdr10, error);

    /* The file belongs to infiniband-diags, and has names that do not bear on MADs, such as
     * nd_format. */
    return true;
}

bool fm_options_load(struct fm_options *options, const char *path, struct fm_error *error)
{
    struct fm_options loaded;
    sized_copy(&loaded, sizeof loaded, options);
    if (!settings_read(path, apply, &loaded, error))
        return false;
    sized_return(options, &loaded, sizeof loaded);
    return true;
}
