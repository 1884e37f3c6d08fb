#include <fabricmap/counters.h>

#include "base/settings.h"

static bool apply(const struct setting *setting, void *user, struct fm_error *error)
{
    struct fm_thresholds *thresholds = user;
    enum fm_counter counter = fm_counter_by_name(setting->name);
    if (!counter)
        return fm_fail_at(error, setting->file, setting->line,
                          "no counter is called '%s'; use the names that perfquery prints",
                          setting->name);
    thresholds->given[counter] = true;
    thresholds->line[counter] = setting->line;
    return setting_number(setting, UINT64_MAX, &thresholds->limit[counter], error);
}

bool fm_thresholds_load(struct fm_thresholds *thresholds, const char *path, struct fm_error *error)
{
    struct fm_thresholds loaded = *thresholds;
    if (!settings_read(path, apply, &loaded, error))
        return false;
    *thresholds = loaded;
    return true;
}
