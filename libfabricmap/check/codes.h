/* Every code that fm_check can give. */
#ifndef CHECK_CODES_H
#define CHECK_CODES_H

#include <fabricmap/check.h>

struct code {
    const char *name;
    enum fm_rules family;
    /* From this severity up, it means that a cable is at fault; unknown if it never does. */
    enum fm_severity blames_cable;
};

/* Ends with a NULL name. */
extern const struct code check_codes[];

/* The place in check_codes; that of its end for an unknown code. */
size_t code_index(const char *name);

#endif
