/*
 * Which setting would mend an error. The library knows no command line, so its message names no
 * flag, and the command adds that to the message's end.
 */
#ifndef PRIVATE_REMEDY_H
#define PRIVATE_REMEDY_H

#include <fabricmap/error.h>

enum remedy {
    REMEDY_NONE,
    REMEDY_OTHER_DEVICE,
    REMEDY_OTHER_PORT,
    REMEDY_ANY_PORT,
    REMEDY_OTHER_PKEY,
    REMEDY_OTHER_TCP_PORT,
    REMEDY_NAME_MAP,
    REMEDY_COLUMNS,
    REMEDY_ENCODING,
    REMEDY_LIST_LINKS,
};

/* For an error that is already filled, or NULL. Returns false, as fm_fail does. */
static inline bool error_set_remedy(struct fm_error *error, enum remedy remedy)
{
    if (error)
        error->reserved[0] = remedy;
    return false;
}

static inline enum remedy error_remedy(const struct fm_error *error)
{
    return (enum remedy)error->reserved[0];
}

#endif
