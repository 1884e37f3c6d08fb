#include <fabricmap/error.h>
#include <fabricmap/text.h>

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Messages quote files and nodes, so each is cleaned. */
__attribute__((format(printf, 2, 0))) static void append_list(struct fm_error *error,
                                                              const char *format, va_list args)
{
    size_t used = strlen(error->message);
    vsnprintf(error->message + used, sizeof error->message - used, format, args);
    fm_text_clean(error->message);
}

FM_PRINTF(2) static void append(struct fm_error *error, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    append_list(error, format, args);
    va_end(args);
}

static bool deliver(struct fm_error *error, const struct fm_error *made)
{
    if (error)
        *error = *made;
    return false;
}

bool fm_fail(struct fm_error *error, enum fm_error_kind kind, const char *format, ...)
{
    struct fm_error made = {.kind = kind};
    va_list args;
    va_start(args, format);
    append_list(&made, format, args);
    va_end(args);
    return deliver(error, &made);
}

bool fm_fail_errno(struct fm_error *error, enum fm_error_kind kind, int system_error,
                   const char *format, ...)
{
    struct fm_error made = {.kind = kind, .system_error = system_error};
    char buffer[128];
    va_list args;
    va_start(args, format);
    append_list(&made, format, args);
    va_end(args);
    append(&made, ": %s", strerror_r(system_error, buffer, sizeof buffer));
    return deliver(error, &made);
}

bool fm_fail_at(struct fm_error *error, const char *file, unsigned line, const char *format, ...)
{
    struct fm_error made = {.kind = FM_ERROR_INPUT, .line = line};
    if (line)
        append(&made, "%s:%u: ", file, line);
    else
        append(&made, "%s: ", file);
    va_list args;
    va_start(args, format);
    append_list(&made, format, args);
    va_end(args);
    return deliver(error, &made);
}

bool fm_fail_memory(struct fm_error *error)
{
    struct fm_error made = {
        .kind = FM_ERROR_LOCAL, .system_error = ENOMEM, .message = "out of memory"};
    return deliver(error, &made);
}

bool fm_fail_while(struct fm_error *error, const char *format, ...)
{
    if (!error)
        return false;
    struct fm_error made = *error;
    made.message[0] = '\0';
    va_list args;
    va_start(args, format);
    append_list(&made, format, args);
    va_end(args);
    append(&made, ": %s", error->message);
    return deliver(error, &made);
}
