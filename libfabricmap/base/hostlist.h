/* Slurm's lists of names: "node[01-03,07],login". */
#ifndef BASE_HOSTLIST_H
#define BASE_HOSTLIST_H

#include <stddef.h>
#include <stdio.h>

/* Sorts the names in place, and writes each once. */
void hostlist_write(const char **names, size_t count, FILE *stream);

#endif
