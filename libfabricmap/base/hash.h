/* uthash, set up never to exit: after HASH_ADD, check HASH_ADDED. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stddef.h>

/* uthash would expand its hash function at every use. */
unsigned hash_bytes(const void *key, size_t length);

#define HASH_FUNCTION(key, length, value) ((value) = hash_bytes(key, length))
#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#define HASH_ADDED(item) ((item)->hh.tbl != NULL)

/* Empties a table whose items each came from malloc. */
#define HASH_FREE_ALL(head)                                                                        \
    do {                                                                                           \
        void *item_ = (head);                                                                      \
        ptrdiff_t handle_ = item_ ? (head)->hh.tbl->hho : 0;                                       \
        HASH_CLEAR(hh, head);                                                                      \
        while (item_) {                                                                            \
            void *next_ = ((UT_hash_handle *)((char *)item_ + handle_))->next;                     \
            free(item_);                                                                           \
            item_ = next_;                                                                         \
        }                                                                                          \
    } while (0)

#endif
