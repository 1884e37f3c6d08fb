#include "transport/keys.h"

#include "base/input.h"

#include <fabricmap/text.h>

#include <stdlib.h>
#include <string.h>

static int by_guid(const void *a, const void *b)
{
    return COMPARE(((const struct port_key *)a)->guid, ((const struct port_key *)b)->guid);
}

static bool read_line(struct port_keys *keys, const struct input *input, char *line,
                      struct fm_error *error)
{
    line[strcspn(line, "#")] = '\0';
    char *rest = text_trim(line);
    const char *guid = strsep(&rest, " \t");
    struct port_key entry;
    if (!*guid)
        return true;
    if (!rest || !fm_number_parse(guid, 16, 1, UINT64_MAX, &entry.guid) ||
        !fm_number_parse(text_trim(rest), 16, 0, UINT64_MAX, &entry.key))
        return fm_fail_at(error, input->name, input->line,
                          "expected a port's GUID and its key, both in hexadecimal");
    return ARRAY_PUSH(keys->sorted, entry) || fm_fail_memory(error);
}

bool port_keys_load(struct port_keys *keys, const char *path, struct fm_error *error)
{
    if (!path)
        return true;
    struct input input;
    bool ok = input_read_text(&input, path, error);
    for (char *line; ok && (line = input_next_line(&input));)
        ok = read_line(keys, &input, line, error);
    /* Sending no key would only look like a dead fabric, and raise a trap at every node. */
    if (ok && !keys->sorted.count)
        ok = fm_fail_at(error, input.name, 0, "it lists no key; copy it from the SM's host again");
    input_free(&input);
    ARRAY_SORT(keys->sorted, by_guid);
    return ok;
}

uint64_t port_keys_find(const struct port_keys *keys, uint64_t guid, uint64_t otherwise)
{
    const struct port_key *found =
        keys->sorted.count ? bsearch(&(struct port_key){.guid = guid}, keys->sorted.items,
                                     keys->sorted.count, sizeof *found, by_guid)
                           : NULL;
    return found ? found->key : otherwise;
}
