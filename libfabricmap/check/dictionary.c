#include "check/dictionary.h"

#include "base/hash.h"

/* Followed by the value, and then by the key. */
struct dictionary_entry {
    UT_hash_handle hh;
};

void *dictionary_find(const struct dictionary *dictionary, struct dictionary_key key)
{
    struct dictionary_entry *entry;
    HASH_FIND(hh, dictionary->entries, key.bytes, key.length, entry);
    return entry ? entry + 1 : NULL;
}

void *dictionary_enter(struct dictionary *dictionary, struct arena *arena,
                       struct dictionary_key key, size_t size)
{
    void *found = dictionary_find(dictionary, key);
    struct dictionary_entry *entry =
        found ? NULL : arena_alloc(arena, sizeof *entry + size + key.length);
    if (!entry)
        return found;
    const void *kept = memcpy((char *)(entry + 1) + size, key.bytes, key.length);
    HASH_ADD_KEYPTR(hh, dictionary->entries, kept, key.length, entry);
    return HASH_ADDED(entry) ? entry + 1 : NULL;
}

void *dictionary_next(const struct dictionary *dictionary, const void *value)
{
    struct dictionary_entry *entry =
        value ? ((const struct dictionary_entry *)value - 1)->hh.next : dictionary->entries;
    return entry ? entry + 1 : NULL;
}

void dictionary_clear(struct dictionary *dictionary)
{
    HASH_CLEAR(hh, dictionary->entries);
}
