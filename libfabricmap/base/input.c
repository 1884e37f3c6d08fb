#include "base/input.h"

#include "base/memory.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <uniconv.h>
#include <unistd.h>
#include <zlib.h>

enum { READ_SIZE = 64 * 1024, MOST_RETURNS = 64 };

static bool fail_too_large(const struct input *input, struct fm_error *error)
{
    return fm_fail_at(error, input->name, 0, "larger than the limit of %d GiB",
                      INPUT_MAX_BYTES >> 30);
}

/* A lack of memory is this host's fault, and not the file's. */
static bool fail_to(const char *verb, const struct input *input, struct fm_error *error)
{
    return fm_fail_errno(error, errno == ENOMEM ? FM_ERROR_LOCAL : FM_ERROR_INPUT, errno,
                         "cannot %s %s", verb, input->name);
}

static bool fail_unpacking(int code, const struct input *input, struct fm_error *error)
{
    if (code == Z_ERRNO)
        return fail_to("read", input, error);
    if (code == Z_MEM_ERROR)
        return fm_fail_memory(error);
    return fm_fail_at(error, input->name, 0, "this gzip file is %s; copy or save it again",
                      code == Z_BUF_ERROR ? "cut off" : "damaged");
}

/* zlib unpacks what is gzipped, and passes anything else through. */
bool input_fill(struct input *input, size_t length, struct fm_error *error)
{
    while (input->unread && input->length < length) {
        if (!array_reserve(&input->bytes, &input->capacity, input->length + READ_SIZE + 1, 1))
            return fm_fail_memory(error);
        int count = gzread(input->unread, input->bytes + input->length, READ_SIZE);
        input->length += count > 0 ? count : 0;
        input->bytes[input->length] = '\0';
        if (input->dropped + input->length > INPUT_MAX_BYTES)
            return fail_too_large(input, error);
        if (count == READ_SIZE)
            continue;
        int code;
        gzerror(input->unread, &code);
        if (code != Z_OK)
            return fail_unpacking(code, input, error);
        gzclose(input->unread);
        input->unread = NULL;
    }
    return true;
}

void input_drop(struct input *input, size_t count)
{
    input->dropped += count;
    input->length -= count;
    memmove(input->bytes, input->bytes + count, input->length + 1);
}

bool input_open(struct input *input, const char *path, struct fm_error *error)
{
    bool is_stdin = strcmp(path, "-") == 0;
    *input = (struct input){.name = is_stdin ? "standard input" : path};
    int descriptor =
        is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_to("open", input, error);
    struct stat status;
    bool too_large = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
                     status.st_size > INPUT_MAX_BYTES;
    input->unread = too_large ? NULL : gzdopen(descriptor, "r");
    if (input->unread)
        return input_fill(input, READ_SIZE, error);
    close(descriptor);
    return too_large ? fail_too_large(input, error) : fm_fail_memory(error);
}

bool input_read(struct input *input, const char *path, struct fm_error *error)
{
    return input_open(input, path, error) && input_fill(input, SIZE_MAX, error);
}

void input_free(struct input *input)
{
    if (input->unread)
        gzclose(input->unread);
    input->unread = NULL;
    free(input->bytes);
    input->bytes = NULL;
}

static bool starts_with(const struct input *input, const char *mark)
{
    return strncmp(input->bytes, mark, strlen(mark)) == 0;
}

bool input_decode_from(struct input *input, const char *encoding, struct fm_error *error)
{
    size_t length = 0;
    uint8_t *text = u8_conv_from_encoding(encoding, iconveh_question_mark, input->bytes,
                                          input->length, NULL, NULL, &length);
    if (!text && errno == EINVAL)
        return fm_fail(error, FM_ERROR_INPUT, "'%s' is not an encoding; 'iconv -l' lists them",
                       encoding);
    if (!text)
        return fail_to("decode", input, error);
    char *ended = realloc(text, length + 1);
    if (!ended) {
        free(text);
        return fm_fail_memory(error);
    }
    ended[length] = '\0';
    free(input->bytes);
    input->bytes = ended;
    input->length = length;
    return true;
}

bool input_decode(struct input *input, struct fm_error *error)
{
    if (starts_with(input, "\xff\xfe") || starts_with(input, "\xfe\xff"))
        return input_decode_from(input, "UTF-16", error);
    if (starts_with(input, "\xef\xbb\xbf"))
        input_drop(input, 3);
    return true;
}

/* At its LF or CR, or at the end of the input. A terminal log may have NULs on the way. */
static char *end_of_line(const struct input *input, char *line)
{
    char *end = line + strcspn(line, "\r\n");
    while (end < input->bytes + input->length && !*end)
        end += 1 + strcspn(end + 1, "\r\n");
    return end;
}

/* Terminal logs end some lines with several CRs and one LF. */
static char *after_line_end(char *end)
{
    size_t returns = 0;
    while (returns < MOST_RETURNS && end[returns] == '\r')
        returns++;
    return end + (end[returns] == '\n' ? returns + 1 : 1);
}

bool input_check_lines(const struct input *input, struct fm_error *error)
{
    unsigned number = 1;
    for (char *line = input->bytes; line < input->bytes + input->length; number++) {
        char *end = end_of_line(input, line);
        if ((size_t)(end - line) > INPUT_MAX_LINE)
            return fm_fail_at(error, input->name, number,
                              "the line is longer than the limit of %d MiB", INPUT_MAX_LINE >> 20);
        line = after_line_end(end);
    }
    return true;
}

bool input_check_text(const struct input *input, struct fm_error *error)
{
    if (strlen(input->bytes) != input->length)
        return fm_fail_at(error, input->name, 0, "not text: it has NUL bytes. Save it as UTF-8");
    return input_check_lines(input, error);
}

bool input_read_text(struct input *input, const char *path, struct fm_error *error)
{
    return input_read(input, path, error) && input_decode(input, error) &&
           input_check_text(input, error);
}

char *input_next_line(struct input *input)
{
    if (input->position >= input->length)
        return NULL;
    char *line = input->bytes + input->position;
    char *end = end_of_line(input, line);
    input->position = after_line_end(end) - input->bytes;
    input->line++;
    *end = '\0';
    return line;
}

char *text_trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    text[length] = '\0';
    return text;
}
