#include "formats/snapshot/json_walk.h"

#include <json-c/json_tokener.h>
#include <string.h>

struct walk {
    const struct input *input;
    size_t at;
    struct json_tokener *tokener;
    struct json_object *rest;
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

/* JSON's null is a NULL value. */
static bool take_value(struct walk *walk, struct json_object **value)
{
    json_tokener_reset(walk->tokener);
    *value = json_tokener_parse_ex(walk->tokener, walk->input->bytes + walk->at,
                                   (int)(walk->input->length - walk->at));
    walk->at += json_tokener_get_parse_end(walk->tokener);
    return json_tokener_get_error(walk->tokener) == json_tokener_success;
}

static bool take_elements(struct walk *walk)
{
    if (take(walk, ']'))
        return true;
    do {
        skip_space(walk);
        size_t start = walk->at;
        struct json_object *element;
        if (!take_value(walk, &element))
            return false;
        walk->handler(element, start, walk->user);
        json_object_put(element);
    } while (take(walk, ','));
    return take(walk, ']');
}

static bool take_member_value(struct walk *walk, const char *key)
{
    if (strcmp(key, walk->array_key) == 0 && take(walk, '['))
        return take_elements(walk);
    struct json_object *value;
    if (take_value(walk, &value) && json_object_object_add(walk->rest, key, value) == 0)
        return true;
    json_object_put(value);
    return false;
}

static bool take_member(struct walk *walk)
{
    struct json_object *key;
    bool ok = take_value(walk, &key) && json_object_is_type(key, json_type_string) &&
              take(walk, ':') && take_member_value(walk, json_object_get_string(key));
    json_object_put(key);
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

static bool take_document(struct walk *walk, struct fm_error *error)
{
    const struct input *input = walk->input;
    bool whole = take_object(walk);
    skip_space(walk);
    bool at_end = walk->at >= input->length;
    if (whole && at_end)
        return true;
    unsigned line = json_line_at(input, walk->at);
    if (whole)
        return fm_fail_at(error, input->name, line,
                          "more follows the JSON; keep only one snapshot");
    return fm_fail_at(error, input->name, line, "the JSON is %s here; copy or save it again",
                      at_end ? "cut off" : "damaged");
}

struct json_object *json_walk(const struct input *input, const char *array_key,
                              json_element_handler *handler, void *user, struct fm_error *error)
{
    struct walk walk = {.input = input,
                        .tokener = json_tokener_new(),
                        .rest = json_object_new_object(),
                        .array_key = array_key,
                        .handler = handler,
                        .user = user};
    bool ok = walk.tokener && walk.rest ? take_document(&walk, error) : fm_fail_memory(error);
    if (walk.tokener)
        json_tokener_free(walk.tokener);
    if (ok)
        return walk.rest;
    json_object_put(walk.rest);
    return NULL;
}
