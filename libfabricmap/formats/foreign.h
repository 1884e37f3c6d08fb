/* Files that are known, and hold no fabric that can be read. */
#ifndef FORMATS_FOREIGN_H
#define FORMATS_FOREIGN_H

#include "base/input.h"

/* Fails with the name of the kind, if the file's first bytes are those of a binary one. */
bool foreign_refuse_binary(const struct input *input, struct fm_error *error);

/* What a file with this line is, as in "the output of ibstat"; NULL if the line does not show. */
const char *foreign_text_name(const char *line);

#endif
