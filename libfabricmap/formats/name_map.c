#include <fabricmap/name_map.h>

#include "base/input.h"
#include "formats/cursor.h"
#include "model/build.h"

struct mapping {
    uint64_t guid;
    const char *name;
    UT_hash_handle hh;
};

struct fm_name_map {
    struct input input; /* holds the names */
    struct arena arena;
    struct mapping *by_guid;
};

void fm_name_map_free(struct fm_name_map *map)
{
    if (!map)
        return;
    HASH_CLEAR(hh, map->by_guid);
    arena_free(&map->arena);
    input_free(&map->input);
    free(map);
}

const char *fm_name_map_find(const struct fm_name_map *map, uint64_t node_guid)
{
    struct mapping *mapping = NULL;
    if (map)
        HASH_FIND(hh, map->by_guid, &node_guid, sizeof node_guid, mapping);
    return mapping ? mapping->name : NULL;
}

static bool add(struct fm_name_map *map, uint64_t guid, const char *name)
{
    if (fm_name_map_find(map, guid))
        return true;
    struct mapping *mapping = arena_alloc(&map->arena, sizeof *mapping);
    if (!mapping)
        return false;
    *mapping = (struct mapping){.guid = guid, .name = name};
    HASH_ADD(hh, map->by_guid, guid, sizeof guid, mapping);
    return HASH_ADDED(mapping);
}

/* A quoted name may hold '#'; a bare one ends there. NULL if a quote is not closed. */
static char *take_name(char *text)
{
    if (*text == '"')
        return take_quoted(&text);
    text[strcspn(text, "#")] = '\0';
    return text_trim(text);
}

static bool read_line(struct fm_name_map *map, char *line, struct fm_error *error)
{
    const struct input *input = &map->input;
    if (!*line || *line == '#')
        return true;
    int length = (int)strcspn(line, " \t\"");
    struct fm_label word = fm_label_format("%.*s", length, line);
    uint64_t guid;
    if (!fm_number_parse(word.text, length == 16 ? 16 : 10, 0, UINT64_MAX, &guid))
        return fm_fail_at(error, input->name, input->line,
                          "'%s' is not a GUID; write each line as 0x0002c90300001234 \"name\"",
                          word.text);
    char *name = take_name(text_trim(line + length));
    if (!name)
        return fm_fail_at(error, input->name, input->line, "the name lacks its closing quote");
    if (!*name)
        return fm_fail_at(error, input->name, input->line, "no name follows the GUID");
    return add(map, guid, fm_text_clean(name)) || fm_fail_memory(error);
}

struct fm_name_map *fm_name_map_read(const char *path, struct fm_error *error)
{
    struct fm_name_map *map = calloc(1, sizeof *map);
    if (!map) {
        fm_fail_memory(error);
        return NULL;
    }
    bool ok = input_read_text(&map->input, path, error);
    for (char *line; ok && (line = input_next_line(&map->input));)
        ok = read_line(map, text_trim(line), error);
    if (ok)
        return map;
    fm_name_map_free(map);
    return NULL;
}

bool fm_name_map_apply(const struct fm_name_map *map, struct fm_fabric *fabric,
                       struct fm_error *error)
{
    for (size_t i = 0; i < fm_fabric_node_count(fabric); i++) {
        const struct fm_node *node = fm_fabric_node(fabric, i);
        const char *name = node->guid ? fm_name_map_find(map, node->guid) : NULL;
        if (name && !node_set_name(fabric, node, name))
            return fm_fail_memory(error);
    }
    return true;
}
