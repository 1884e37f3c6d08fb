/*
 * Rules that hold for the whole library.
 *
 * Failure. A function that can fail returns false or NULL and fills its last argument, a
 * struct fm_error, which may be NULL. The library never exits, and writes only to streams and
 * files that the caller names.
 *
 * Threads. There is no global state. An object belongs to one thread at a time; any number of
 * threads may read an object that they hold as const.
 *
 * Growth. Enums only gain values. A struct that the caller fills starts with its size: make it
 * with FM_INIT, and zero selects the default of every other field. A struct that the library hands
 * out by pointer may gain fields at its end, so never copy one or step through an array of them.
 */
#ifndef FABRICMAP_API_H
#define FABRICMAP_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define FM_BEGIN_DECLS                                                                             \
    extern "C" {                                                                                   \
    _Pragma("GCC visibility push(default)")
#define FM_END_DECLS                                                                               \
    _Pragma("GCC visibility pop")                                                                  \
    }
#else
#define FM_BEGIN_DECLS _Pragma("GCC visibility push(default)")
#define FM_END_DECLS _Pragma("GCC visibility pop")
#endif

#define FM_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* FM_INIT(fm_options, .port = 2) is a struct fm_options with its size set. */
#define FM_INIT(type, ...) ((struct type){.size = sizeof(struct type), __VA_ARGS__})

/* A signed field that was not read. A GUID that was not read is 0, which no device may have. */
#define FM_UNKNOWN (-1)

FM_BEGIN_DECLS

/* The version of the library in use, such as "0.1.0". */
const char *fm_version(void);

FM_END_DECLS
#endif
