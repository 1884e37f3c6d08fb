/* Files with lines of name=value, and # comments. */
#ifndef BASE_SETTINGS_H
#define BASE_SETTINGS_H

#include <fabricmap/error.h>

struct setting {
    const char *file;
    unsigned line;
    const char *name;
    const char *value;
};

typedef bool setting_handler(const struct setting *setting, void *user, struct fm_error *error);

bool settings_read(const char *path, setting_handler *handler, void *user, struct fm_error *error);

bool setting_number(const struct setting *setting, uint64_t max, uint64_t *number,
                    struct fm_error *error);

#endif
