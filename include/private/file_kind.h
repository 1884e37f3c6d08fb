/* What a file is by its first bytes, as they lie on the disk. False if it cannot be read. */
#ifndef PRIVATE_FILE_KIND_H
#define PRIVATE_FILE_KIND_H

#include <stdbool.h>

bool file_is_snapshot(const char *path);
bool file_is_anonymous(const char *path); /* of a snapshot */
bool file_is_cache(const char *path);

#endif
