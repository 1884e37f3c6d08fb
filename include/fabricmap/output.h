/* Files that are written whole or not at all. */
#ifndef FABRICMAP_OUTPUT_H
#define FABRICMAP_OUTPUT_H

#include <fabricmap/error.h>
#include <stdio.h>

FM_BEGIN_DECLS

struct fm_output;

/*
 * Starts a file that takes the place of path at fm_output_commit, with the owner and permissions
 * of any file that was there. A symbolic link is followed, and stays. NULL and "-" mean standard
 * output. A device, a pipe or an open descriptor such as /dev/stderr is written directly. The
 * caller commits or discards the output; if the process dies first, nothing is left behind.
 */
struct fm_output *fm_output_open(const char *path, struct fm_error *error);

/* The stream lives until the output is committed or discarded. */
FILE *fm_output_stream(const struct fm_output *output);

/* Frees the output. Fails if any write failed; an earlier file is then untouched. */
bool fm_output_commit(struct fm_output *output, struct fm_error *error);

/* Frees the output and leaves path as it was. Takes NULL. */
void fm_output_discard(struct fm_output *output);

FM_END_DECLS
#endif
