/* Counting alike things, for the rules that judge one by its peers. */
#include "base/hash.h"
#include "check/check.h"

struct count {
    struct key key;
    size_t count;
    UT_hash_handle hh;
};

static struct count *find(const struct check *check, const struct key *key)
{
    struct count *found;
    HASH_FIND(hh, check->counts, key, sizeof *key, found);
    return found;
}

size_t count_up(struct check *check, struct key key)
{
    struct count *entry = find(check, &key);
    if (!entry) {
        entry = arena_alloc(&check->arena, sizeof *entry);
        if (!check_allocated(check, entry))
            return 0;
        entry->key = key;
        HASH_ADD(hh, check->counts, key, sizeof key, entry);
        check_allocated(check, HASH_ADDED(entry));
    }
    return ++entry->count;
}

size_t count_of(const struct check *check, struct key key)
{
    const struct count *entry = find(check, &key);
    return entry ? entry->count : 0;
}

void counts_clear(struct check *check)
{
    HASH_CLEAR(hh, check->counts);
}
