#include "base/settings.h"

#include "base/input.h"

#include <fabricmap/text.h>

#include <string.h>

bool settings_read(const char *path, setting_handler *handler, void *user, struct fm_error *error)
{
    struct input input;
    bool ok = input_read_text(&input, path, error);
    for (char *line; ok && (line = input_next_line(&input));) {
        line[strcspn(line, "#")] = '\0';
        char *equals = strchr(line, '=');
        if (equals) {
            *equals = '\0';
            struct setting setting = {input.name, input.line, text_trim(line),
                                      text_trim(equals + 1)};
            ok = handler(&setting, user, error);
        } else if (*text_trim(line)) {
            ok = fm_fail_at(error, input.name, input.line, "expected name=value");
        }
    }
    input_free(&input);
    return ok;
}

bool setting_number(const struct setting *setting, uint64_t max, uint64_t *number,
                    struct fm_error *error)
{
    /* The value may be a key, so it is not quoted. */
    return fm_number_parse(setting->value, 0, 0, max, number) ||
           fm_fail_at(error, setting->file, setting->line, "%s must be a number from 0 to %ju",
                      setting->name, (uintmax_t)max);
}
