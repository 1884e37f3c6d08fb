/* Values that are found by a key. All zeros is an empty dictionary. */
#ifndef CHECK_DICTIONARY_H
#define CHECK_DICTIONARY_H

#include "base/memory.h"

#include <string.h>

struct dictionary {
    struct dictionary_entry *entries;
};

struct dictionary_key {
    const void *bytes;
    size_t length;
};

/* Any padding in the object must be zeroed. */
#define KEY_OF_BYTES(object) ((struct dictionary_key){&(object), sizeof(object)})

static inline struct dictionary_key key_of_text(const char *text)
{
    return (struct dictionary_key){text, strlen(text)};
}

void *dictionary_find(const struct dictionary *dictionary, struct dictionary_key key);
/* The same, but a new key gets a zeroed value in the arena. NULL when memory runs out. */
void *dictionary_enter(struct dictionary *dictionary, struct arena *arena,
                       struct dictionary_key key, size_t size);
/* In the order in which they were entered; the first follows NULL. */
void *dictionary_next(const struct dictionary *dictionary, const void *value);
/* Call this before the arena is freed. The values stay in it. */
void dictionary_clear(struct dictionary *dictionary);

#endif
