#include "base/input.h"

#include "base/memory.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uniconv.h>

enum { READ_SIZE = 64 * 1024 };

static bool read_stream(struct input *input, FILE *stream, struct fm_error *error)
{
    size_t capacity = 0;
    do {
        if (!array_reserve(&input->bytes, &capacity, input->length + READ_SIZE + 1, 1))
            return fm_fail_memory(error);
        input->length += fread(input->bytes + input->length, 1, READ_SIZE, stream);
        input->bytes[input->length] = '\0';
        if (ferror(stream))
            return fm_fail_errno(error, FM_ERROR_INPUT, errno, "cannot read %s", input->name);
        if (input->length > INPUT_MAX_BYTES)
            return fm_fail_at(error, input->name, 0, "larger than the limit of 1 GiB");
    } while (!feof(stream));
    return true;
}

bool input_read(struct input *input, const char *path, struct fm_error *error)
{
    if (strcmp(path, "-") == 0) {
        *input = (struct input){.name = "standard input"};
        return read_stream(input, stdin, error);
    }
    *input = (struct input){.name = path};
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return fm_fail_errno(error, FM_ERROR_INPUT, errno, "cannot open %s", path);
    bool ok = read_stream(input, stream, error);
    fclose(stream);
    return ok;
}

void input_free(struct input *input)
{
    free(input->bytes);
    input->bytes = NULL;
}

static bool starts_with(const struct input *input, const char *mark)
{
    return strncmp(input->bytes, mark, strlen(mark)) == 0;
}

static bool decode_utf16(struct input *input, struct fm_error *error)
{
    size_t length = 0;
    uint8_t *text = u8_conv_from_encoding("UTF-16", iconveh_question_mark, input->bytes,
                                          input->length, NULL, NULL, &length);
    if (!text)
        return fm_fail_errno(error, FM_ERROR_INPUT, errno, "cannot decode %s", input->name);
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
        return decode_utf16(input, error);
    if (starts_with(input, "\xef\xbb\xbf")) {
        input->length -= 3;
        memmove(input->bytes, input->bytes + 3, input->length + 1);
    }
    return true;
}

bool input_read_text(struct input *input, const char *path, struct fm_error *error)
{
    if (!input_read(input, path, error) || !input_decode(input, error))
        return false;
    if (strlen(input->bytes) != input->length)
        return fm_fail_at(error, input->name, 0, "not text: it has NUL bytes. Save it as UTF-8");
    return true;
}

char *input_next_line(struct input *input)
{
    if (input->position >= input->length)
        return NULL;
    char *line = input->bytes + input->position;
    char *last = input->bytes + input->length;
    char *end = line + strcspn(line, "\r\n");
    while (end < last && !*end)
        end += 1 + strcspn(end + 1, "\r\n");
    /* Terminal logs end some lines with several CRs and one LF. */
    size_t returns = strspn(end, "\r");
    input->position = end - input->bytes + (end[returns] == '\n' ? returns + 1 : 1);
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
