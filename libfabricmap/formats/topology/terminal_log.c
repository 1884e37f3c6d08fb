#include "formats/topology/terminal_log.h"

#include "formats/cursor.h"

#include <string.h>

#define NO_BREAK_SPACE "\xc2\xa0"

enum { ESCAPE = 0x1b };

static const char *skip_range(const char *at, char low, char high)
{
    while (*at >= low && *at <= high)
        at++;
    return at;
}

/* at follows an ESC. The sequences are those of ECMA-48. */
static const char *skip_escape(const char *at)
{
    if (*at == ']') {
        at += strcspn(at, "\a\x1b\r\n");
        return at + (*at == '\a');
    }
    at = *at == '[' ? skip_range(at + 1, ' ', '?') : skip_range(at, ' ', '/');
    return at + (*at >= '0' && *at <= '~');
}

/* Takes one line such as "ibwarn: [4076] mad_dump_linkwidth: bad width 0", and its end. */
static bool take_warning(char **at)
{
    uint64_t process;
    if (!take_between(at, "ibwarn: [", 10, UINT64_MAX, &process, "] mad_dump_"))
        return false;
    *at += strcspn(*at, "\r\n");
    if (!take_text(at, "\r\n") && **at)
        (*at)++;
    return true;
}

/* With 2>&1, warnings land wherever the buffer of standard output happened to end. */
static void mend_broken_lines(struct input *input)
{
    for (char *at = input->bytes; (at = strstr(at, "ibwarn: ["));) {
        char *rest = at;
        size_t warnings = 0;
        while (take_warning(&rest))
            warnings++;
        if (!warnings) {
            at++;
            continue;
        }
        size_t length = strcspn(rest, "\r\n");
        memmove(at, rest, length);
        memset(at + length, ' ', rest - at);
        memset(at + length, '\n', warnings);
        at = rest + length;
    }
}

void terminal_log_clean(struct input *input)
{
    const char *end = input->bytes + input->length;
    char *out = input->bytes + strcspn(input->bytes, "\b\x1b" NO_BREAK_SPACE);
    for (const char *at = out; at < end;) {
        char byte = *at++;
        if (byte == ESCAPE) {
            at = skip_escape(at);
        } else if (byte == '\b') {
            out -= out > input->bytes && out[-1] != '\n' && out[-1] != '\r';
        } else if (byte == NO_BREAK_SPACE[0] && *at == NO_BREAK_SPACE[1]) {
            *out++ = ' ';
            at++;
        } else if (byte) {
            *out++ = byte;
        }
    }
    *out = '\0';
    input->length = out - input->bytes;
    mend_broken_lines(input);
}

char *terminal_log_skip_prompt(char *line)
{
    uint64_t number;
    if (take_text(&line, "--More--"))
        take_between(&line, "(", 10, 100, &number, "%)");
    else if (take_between(&line, "lines", 10, UINT64_MAX, &number, "-"))
        line += strspn(line, "0123456789/");
    else
        take_text(&line, ":");
    return skip_blanks(line);
}
