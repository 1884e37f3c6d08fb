/* What a terminal and a pager add to text that was captured from them. */
#ifndef FORMATS_TOPOLOGY_TERMINAL_LOG_H
#define FORMATS_TOPOLOGY_TERMINAL_LOG_H

#include "base/input.h"

/*
 * Drops escape sequences, NULs and what backspaces erased, and makes the no-break spaces of mail
 * and web pages plain. It mends a line that a
 * warning of libibmad broke in two. Every line keeps its number.
 */
void terminal_log_clean(struct input *input);

/* Returns what follows any blanks and pager prompt at the start of a line. */
char *terminal_log_skip_prompt(char *line);

#endif
