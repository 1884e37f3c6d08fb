#include "transport/m_keys.h"

#include "base/input.h"

#include <fabricmap/fabric.h>
#include <fabricmap/text.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORDS = 4 };

/* Each GUID is that of a port: of port 0 on a switch. */
struct neighbour {
    uint64_t guid, port, far_guid;
};

struct companion {
    const char *name;
    const char *line; /* what one must hold */
    size_t words;
    int bases[MAX_WORDS];
    bool (*take)(struct m_keys *m_keys, const uint64_t *words);
};

static bool take_neighbour(struct m_keys *m_keys, const uint64_t *words)
{
    return ARRAY_PUSH(m_keys->neighbours, (struct neighbour){words[0], words[1], words[2]});
}

static bool take_lids(struct m_keys *m_keys, const uint64_t *words)
{
    for (uint64_t lid = words[1]; lid <= words[2] && lid <= FM_MAX_UNICAST_LID; lid++)
        m_keys->guid_at_lid[lid] = words[0];
    return true;
}

static const struct companion companions[] = {
    {"neighbors", "GUID:PORT GUID:PORT", 4, {16, 10, 16, 10}, take_neighbour},
    {"guid2lid", "a GUID, and its first and last LID", 3, {16, 16, 16}, take_lids},
};

static bool read_line(struct m_keys *m_keys, const struct companion *file,
                      const struct input *input, char *line, struct fm_error *error)
{
    uint64_t words[MAX_WORDS];
    size_t count = 0;
    char *rest;
    char *word = strtok_r(line, " \t:", &rest);
    if (!word || *word == '#')
        return true;
    while (word && count < file->words &&
           fm_number_parse(word, file->bases[count], 0, UINT64_MAX, &words[count])) {
        count++;
        word = strtok_r(NULL, " \t:", &rest);
    }
    if (word || count < file->words)
        return fm_fail_at(error, input->name, input->line, "expected %s", file->line);
    return file->take(m_keys, words) || fm_fail_memory(error);
}

static bool read_companion(struct m_keys *m_keys, const struct companion *file,
                           struct fm_error *error)
{
    const char *slash = strrchr(m_keys->path, '/');
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - m_keys->path) : 0, m_keys->path,
             file->name);
    struct input input;
    bool ok = input_read_text(&input, path, error) ||
              fm_fail_while(error, "the M_Keys need OpenSM's file '%s' beside them", file->name);
    for (char *line; ok && (line = input_next_line(&input));)
        ok = read_line(m_keys, file, &input, line, error);
    if (ok && !input.length)
        ok = fm_fail_at(error, input.name, 0, "it is empty; copy it from the SM's host again");
    input_free(&input);
    return ok;
}

static int by_port(const void *left, const void *right)
{
    const struct neighbour *a = left;
    const struct neighbour *b = right;
    return a->guid != b->guid ? COMPARE(a->guid, b->guid) : COMPARE(a->port, b->port);
}

bool m_keys_load(struct m_keys *m_keys, const char *path, struct fm_error *error)
{
    if (!path)
        return true;
    struct m_keys loaded = {.path = strdup(path),
                            .guid_at_lid = calloc(FM_MAX_UNICAST_LID + 1, sizeof(uint64_t))};
    bool ok = loaded.path && loaded.guid_at_lid;
    if (!ok)
        fm_fail_memory(error);
    ok = ok && port_keys_load(&loaded.keys, path, error);
    for (size_t i = 0; ok && i < COUNT_OF(companions); i++)
        ok = read_companion(&loaded, &companions[i], error);
    ARRAY_SORT(loaded.neighbours, by_port);
    m_keys_free(ok ? m_keys : &loaded);
    if (ok)
        *m_keys = loaded;
    return ok;
}

void m_keys_free(struct m_keys *m_keys)
{
    free(m_keys->path);
    free(m_keys->keys.sorted.items);
    free(m_keys->neighbours.items);
    free(m_keys->guid_at_lid);
}

/* 0 if it is not known. */
static uint64_t guid_beyond(const struct m_keys *m_keys, uint64_t guid, unsigned port)
{
    const struct neighbour *found =
        m_keys->neighbours.count
            ? bsearch(&(struct neighbour){.guid = guid, .port = port}, m_keys->neighbours.items,
                      m_keys->neighbours.count, sizeof *found, by_port)
            : NULL;
    return found ? found->far_guid : 0;
}

uint64_t m_keys_find(const struct m_keys *m_keys, uint64_t local_guid, const struct fm_address *to,
                     uint64_t otherwise)
{
    if (!m_keys->path || to->lid > FM_MAX_UNICAST_LID)
        return otherwise;
    uint64_t guid = to->lid ? m_keys->guid_at_lid[to->lid] : local_guid;
    for (unsigned hop = 0; to->directed && hop < to->route.hops && hop < FM_MAX_HOPS; hop++)
        guid = guid_beyond(m_keys, guid, to->route.ports[hop]);
    return port_keys_find(&m_keys->keys, guid, otherwise);
}
