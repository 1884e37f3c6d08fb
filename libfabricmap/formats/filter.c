/* A file with one term of a filter on each line. */
#include <fabricmap/check.h>

#include "base/input.h"

#include <ctype.h>
#include <string.h>

/* Names may have a '#' inside a word. */
static char *without_comment(char *line)
{
    for (char *at = line; (at = strchr(at, '#')); at++)
        if (at == line || isblank((unsigned char)at[-1]))
            *at = '\0';
    return text_trim(line);
}

bool fm_filter_load(struct fm_filter *filter, enum fm_filter_action action, const char *path,
                    struct fm_error *error)
{
    struct input input;
    bool ok = input_read_text(&input, path, error);
    for (char *line; ok && (line = input_next_line(&input));) {
        struct fm_error cause;
        line = without_comment(line);
        if (*line && !fm_filter_add(filter, action, line, &cause))
            ok = cause.kind == FM_ERROR_INPUT
                     ? fm_fail_at(error, input.name, input.line, "%s", cause.message)
                     : fm_fail_memory(error);
    }
    input_free(&input);
    return ok;
}
