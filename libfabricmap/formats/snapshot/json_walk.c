#include "formats/snapshot/json_walk.h"

#include <errno.h>
#include <string.h>

struct walk {
    const struct input *input;
    size_t at;
    bool out_of_memory;
    cJSON *rest;
    const char *array_key;
    json_element_handler *handler;
    void *user;
};

unsigned json_line_at(const struct input *input, size_t offset)
{
    unsigned line = 1;
    for (size_t i = 0; i < offset; i++)
        line += input->bytes[i] == '\n';
    return line;
}

static void skip_space(struct walk *walk)
{
    walk->at += strspn(walk->input->bytes + walk->at, " \t\r\n");
}

static bool take(struct walk *walk, char punctuation)
{
    skip_space(walk);
    bool found = walk->input->bytes[walk->at] == punctuation;
    walk->at += found;
    return found;
}

static cJSON *take_value(struct walk *walk)
{
    const struct input *input = walk->input;
    const char *end = input->bytes + walk->at;
    errno = 0;
    /* With the NUL after the input, cJSON can place a fault at its very end. */
    cJSON *value = cJSON_ParseWithLengthOpts(end, input->length - walk->at + 1, &end, false);
    walk->out_of_memory = !value && errno == ENOMEM;
    walk->at = end - input->bytes;
    return value;
}

static bool take_elements(struct walk *walk)
{
    if (take(walk, ']'))
        return true;
    do {
        skip_space(walk);
        size_t start = walk->at;
        cJSON *element = take_value(walk);
        if (!element)
            return false;
        walk->handler(element, start, walk->user);
        cJSON_Delete(element);
    } while (take(walk, ','));
    return take(walk, ']');
}

static bool take_member_value(struct walk *walk, const char *key)
{
    if (strcmp(key, walk->array_key) == 0 && take(walk, '['))
        return take_elements(walk);
    cJSON *value = take_value(walk);
    if (!value || cJSON_AddItemToObject(walk->rest, key, value))
        return value != NULL;
    walk->out_of_memory = true;
    cJSON_Delete(value);
    return false;
}

static bool take_member(struct walk *walk)
{
    cJSON *key = take_value(walk);
    bool ok = cJSON_IsString(key) && take(walk, ':') && take_member_value(walk, key->valuestring);
    cJSON_Delete(key);
    return ok;
}

static bool take_object(struct walk *walk)
{
    if (!take(walk, '{'))
        return false;
    if (take(walk, '}'))
        return true;
    do {
        if (!take_member(walk))
            return false;
    } while (take(walk, ','));
    return take(walk, '}');
}

/* A string or keyword that the end of the input cuts short is blamed where it starts. */
static bool is_in_last_word(const struct walk *walk)
{
    return !strchr(walk->input->bytes + walk->at, '}');
}

static bool take_document(struct walk *walk, struct fm_error *error)
{
    const struct input *input = walk->input;
    bool whole = take_object(walk);
    if (walk->out_of_memory)
        return fm_fail_memory(error);
    skip_space(walk);
    bool at_end = walk->at >= input->length;
    if (whole && at_end)
        return true;
    unsigned line = json_line_at(input, walk->at);
    if (whole)
        return fm_fail_at(error, input->name, line,
                          "more follows the JSON; keep only one snapshot");
    return fm_fail_at(error, input->name, line, "the JSON is %s here; copy or save it again",
                      at_end || is_in_last_word(walk) ? "cut off" : "damaged");
}

cJSON *json_walk(const struct input *input, const char *array_key, json_element_handler *handler,
                 void *user, struct fm_error *error)
{
    struct walk walk = {.input = input,
                        .rest = cJSON_CreateObject(),
                        .array_key = array_key,
                        .handler = handler,
                        .user = user};
    if (walk.rest ? take_document(&walk, error) : fm_fail_memory(error))
        return walk.rest;
    cJSON_Delete(walk.rest);
    return NULL;
}
