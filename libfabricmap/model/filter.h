/* The terms of a filter. check/filter.c applies them. */
#ifndef MODEL_FILTER_H
#define MODEL_FILTER_H

#include "base/memory.h"
#include "model/codes.h"

struct term {
    enum fm_filter_action action;
    const char *nodes;      /* NULL for all */
    bool codes[CODE_LIMIT]; /* for each of check_codes */
};

struct fm_filter {
    struct arena arena;
    ARRAY(struct term) terms;
    bool of_diff;
    unsigned rules;
};

#endif
