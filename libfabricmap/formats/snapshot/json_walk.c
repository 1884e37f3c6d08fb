#include "formats/snapshot/json_walk.h"

#include <errno.h>
#include <string.h>

/* Most values are shorter, and so are parsed at the first try. */
enum { LOOKAHEAD = 256 * 1024 };

struct walk {
    struct input *input;
    size_t at;
    size_t counted; /* the place up to which lines have been counted */
    unsigned line;
    struct fm_error failure; /* of reading, or of memory */
    cJSON *rest;
    const char *array_key;
    json_element_handler *handler;
    void *user;
};

static unsigned line_now(struct walk *walk)
{
    const char *end = walk->input->bytes + walk->at;
    for (const char *at = walk->input->bytes + walk->counted; (at = memchr(at, '\n', end - at));
         at++)
        walk->line++;
    walk->counted = walk->at;
    return walk->line;
}

/* False if no more of the input can be had. */
static bool read_on(struct walk *walk)
{
    struct input *input = walk->input;
    if (!input->unread || walk->failure.kind)
        return false;
    line_now(walk);
    input_drop(input, walk->at);
    walk->at = walk->counted = 0;
    return input_fill(input, 2 * (input->length + LOOKAHEAD), &walk->failure);
}

static void skip_space(struct walk *walk)
{
    do
        walk->at += strspn(walk->input->bytes + walk->at, " \t\r\n");
    while (walk->input->length - walk->at < LOOKAHEAD && read_on(walk));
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
    const char *end;
    cJSON *value;
    skip_space(walk);
    do {
        end = input->bytes + walk->at;
        errno = 0;
        /* With the NUL after the input, cJSON can place a fault at its very end. */
        value = cJSON_ParseWithLengthOpts(end, input->length - walk->at + 1, &end, false);
        if (!value && errno == ENOMEM)
            fm_fail_memory(&walk->failure);
    } while (!value && read_on(walk));
    if (walk->failure.kind) {
        cJSON_Delete(value);
        return NULL;
    }
    walk->at = end - input->bytes;
    return value;
}

static bool take_elements(struct walk *walk)
{
    if (take(walk, ']'))
        return true;
    do {
        skip_space(walk);
        unsigned line = line_now(walk);
        cJSON *element = take_value(walk);
        if (!element)
            return false;
        walk->handler(element, line, walk->user);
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
    fm_fail_memory(&walk->failure);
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
    skip_space(walk);
    if (walk->failure.kind) {
        if (error)
            *error = walk->failure;
        return false;
    }
    bool at_end = walk->at >= input->length;
    if (whole && at_end)
        return true;
    unsigned line = line_now(walk);
    if (whole)
        return fm_fail_at(error, input->name, line,
                          "more follows the JSON; keep only one snapshot");
    return fm_fail_at(error, input->name, line, "the JSON is %s here; copy or save it again",
                      at_end || is_in_last_word(walk) ? "cut off" : "damaged");
}

cJSON *json_walk(struct input *input, const char *array_key, json_element_handler *handler,
                 void *user, struct fm_error *error)
{
    struct walk walk = {.input = input,
                        .line = 1,
                        .rest = cJSON_CreateObject(),
                        .array_key = array_key,
                        .handler = handler,
                        .user = user};
    if (walk.rest ? take_document(&walk, error) : fm_fail_memory(error))
        return walk.rest;
    cJSON_Delete(walk.rest);
    return NULL;
}
