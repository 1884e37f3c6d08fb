/* Every code that fm_check, fm_diff or fm_host_check can give. */
#ifndef MODEL_CODES_H
#define MODEL_CODES_H

#include <fabricmap/check.h>

enum { CODE_LIMIT = 96, OF_LOCAL = 1 << 29, OF_DIFF = 1 << 30 };

struct code {
    const char *name;
    unsigned family; /* its enum fm_rules, OF_DIFF, or OF_LOCAL if only fm_host_check gives it */
    /* From this severity up, its cable has a current or severe fault; unknown if it never has. */
    enum fm_severity blames_cable;
};

/* Ends with a NULL name. */
extern const struct code check_codes[];

/* The place in check_codes; that of its end for an unknown code. */
size_t code_index(const char *name);

#endif
