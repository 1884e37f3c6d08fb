/* What a site file may hold, and reading one. */
#ifndef CLI_SITE_FILE_H
#define CLI_SITE_FILE_H

#include "base/memory.h"

#include <fabricmap/error.h>

enum key_traits {
    KEY_IS_FLAG = 1 << 0,
    KEY_IS_PATH = 1 << 1,
    KEY_REPEATS = 1 << 2,
    KEY_ADDS = 1 << 3,     /* typed values join those of the site, where others replace them */
    KEY_JUDGES = 1 << 4,   /* it bears on findings, and not on how the fabric is read */
    KEY_OF_CHECK = 1 << 5, /* other commands have an option of this name, and do not take it */
};

struct site_key {
    const char *name; /* that of a long option */
    unsigned traits;
    const char *yields_to; /* another option that sets this one aside when it is typed; or NULL */
    bool (*is_valid)(const char *value, struct fm_error *error); /* may be NULL */
};

struct site_setting {
    const struct site_key *key;
    const char *value; /* NULL for a flag; a path is taken from the site file's folder */
    unsigned line;
    bool is_off; /* a flag that is set to "no" */
};

struct site {
    const char *path;
    struct arena arena;
    ARRAY(struct site_setting) settings;
    bool was_noted;
};

/* Reads site->path. Every line must be right, whichever command it is for. */
bool site_read(struct site *site, struct fm_error *error);

#endif
