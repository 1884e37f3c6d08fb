/* Arenas, growing arrays, and structs that carry their size. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

/* -1, 0 or 1, for sorting. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Many small objects that are freed together. All zeros is an empty arena. */
struct arena {
    struct arena_block *newest;
    size_t used, capacity;
};

/* Each returns NULL when memory runs out. arena_alloc's memory is zeroed and aligned to 8. */
void *arena_alloc(struct arena *arena, size_t size);
char *arena_copy_text(struct arena *arena, const char *text, size_t length);
/* Formats, then cleans as fm_text_clean does. */
char *arena_format_clean(struct arena *arena, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));
void arena_free(struct arena *arena);

/* A growing array. All zeros is an empty one; free its items. */
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Appends a value. False when memory runs out, and the array is then unchanged. */
#define ARRAY_PUSH(array, ...)                                                                     \
    (array_reserve(&(array).items, &(array).capacity, (array).count + 1, sizeof *(array).items) && \
     ((array).items[(array).count++] = (__VA_ARGS__), true))

/* qsort may not be given the NULL of an empty array. */
#define ARRAY_SORT(array, compare)                                                                 \
    ((array).count ? qsort((array).items, (array).count, sizeof *(array).items, compare) : (void)0)

bool array_reserve(void *items_pointer, size_t *capacity, size_t needed, size_t item_size);

/*
 * Copies a caller's struct that starts with its size, and may be from an older or newer release,
 * into ours. Fields that it lacks become zero, as do all if it is NULL.
 */
void sized_copy(void *ours, size_t our_size, const void *theirs);

/* The reverse: fills as much of the caller's struct as both releases know. */
void sized_return(void *theirs, const void *ours, size_t our_size);

#endif
