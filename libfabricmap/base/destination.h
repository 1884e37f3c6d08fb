/* Where the name of an output really leads. */
#ifndef BASE_DESTINATION_H
#define BASE_DESTINATION_H

#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>

enum destination_kind {
    TO_NEW_FILE,
    TO_OLD_FILE,   /* which is replaced */
    TO_DESCRIPTOR, /* one that this process has open, as /dev/stderr is */
    TO_DEVICE,     /* or a pipe, or what another process has open */
};

struct destination {
    enum destination_kind kind;
    int descriptor;
    struct stat status;  /* of the file or, if that is new, of its folder */
    char path[PATH_MAX]; /* of a file, past any symbolic links */
    char folder[PATH_MAX];
};

/* NULL and "-" mean standard output. A failure leaves its cause in errno. */
bool destination_find(struct destination *destination, const char *path);

static inline bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#endif
