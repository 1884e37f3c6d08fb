#include "base/memory.h"

#include <fabricmap/text.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { BLOCK_SIZE = 64 * 1024, ALIGNMENT = 8 };

struct arena_block {
    struct arena_block *older;
    char bytes[];
};

void *arena_alloc(struct arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        return NULL;
    size = roundup(size, ALIGNMENT);
    if (!arena->newest || size > arena->capacity - arena->used) {
        size_t capacity = MAX(size, BLOCK_SIZE);
        struct arena_block *block = calloc(1, sizeof *block + capacity);
        if (!block)
            return NULL;
        block->older = arena->newest;
        *arena = (struct arena){.newest = block, .capacity = capacity};
    }
    void *memory = arena->newest->bytes + arena->used;
    arena->used += size;
    return memory;
}

char *arena_copy_text(struct arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

char *arena_format_clean(struct arena *arena, const char *format, va_list args)
{
    /* Most cells of a table are given so, and a large table has millions. */
    if (strcmp(format, "%s") == 0) {
        const char *whole = va_arg(args, const char *);
        char *copy = whole ? arena_copy_text(arena, whole, strlen(whole)) : arena_alloc(arena, 1);
        return copy ? fm_text_clean(copy) : NULL;
    }
    char *text;
    int length = vasprintf(&text, format, args);
    if (length < 0)
        return NULL;
    char *copy = arena_copy_text(arena, fm_text_clean(text), length);
    free(text);
    return copy;
}

void arena_free(struct arena *arena)
{
    while (arena->newest) {
        struct arena_block *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
}

bool array_reserve(void *items_pointer, size_t *capacity, size_t needed, size_t item_size)
{
    if (needed <= *capacity)
        return true;
    size_t grown = MAX(needed, MAX(*capacity * 2, 16));
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    items = reallocarray(items, grown, item_size);
    if (!items)
        return false;
    memcpy(items_pointer, &items, sizeof items);
    *capacity = grown;
    return true;
}

void sized_copy(void *ours, size_t our_size, const void *theirs)
{
    memset(ours, 0, our_size);
    if (theirs)
        memcpy(ours, theirs, MIN(our_size, *(const size_t *)theirs));
    *(size_t *)ours = our_size;
}

void sized_return(void *theirs, const void *ours, size_t our_size)
{
    size_t their_size = *(size_t *)theirs;
    memcpy(theirs, ours, MIN(our_size, their_size));
    *(size_t *)theirs = their_size;
}
