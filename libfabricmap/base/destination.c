#include "base/destination.h"

#include <errno.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/vfs.h>
#include <unistd.h>

static bool set_path(struct destination *destination, const char *folder, const char *name)
{
    errno = ENAMETOOLONG;
    if (snprintf(destination->path, PATH_MAX, "%s%s", folder, name) >= PATH_MAX)
        return false;
    size_t length = basename(destination->path) - destination->path;
    memcpy(destination->folder, length ? destination->path : "./", length ? length : 2);
    destination->folder[length ? length : 2] = '\0';
    return true;
}

/* A link in /proc stands for an open file. Replacing the file would take it from its writer. */
static bool is_open_file(struct destination *destination)
{
    struct statfs system;
    if (statfs(destination->folder, &system) != 0 || system.f_type != PROC_SUPER_MAGIC)
        return false;
    struct stat own;
    destination->descriptor = (int)strtol(basename(destination->path), NULL, 10);
    bool is_own =
        fstat(destination->descriptor, &own) == 0 && is_same_file(&own, &destination->status);
    destination->kind = is_own ? TO_DESCRIPTOR : TO_DEVICE;
    return true;
}

/* Unlike realpath, this also follows a link whose file is still to be made. */
static bool follow_links(struct destination *destination)
{
    for (int count = 0; count < 2 * MAXSYMLINKS; count++) {
        char target[PATH_MAX] = "";
        if (readlink(destination->path, target, sizeof target - 1) < 0 || is_open_file(destination))
            return true;
        if (!set_path(destination, *target == '/' ? "" : destination->folder, target))
            return false;
    }
    errno = ELOOP;
    return false;
}

bool destination_find(struct destination *destination, const char *path)
{
    *destination = (struct destination){.kind = TO_DESCRIPTOR, .descriptor = STDOUT_FILENO};
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        fstat(STDOUT_FILENO, &destination->status);
        return true;
    }
    /* The kernel goes first, since it refuses a stranger's link in a folder such as /tmp. */
    if (stat(path, &destination->status) == 0)
        destination->kind = S_ISREG(destination->status.st_mode) ? TO_OLD_FILE : TO_DEVICE;
    else if (errno == ENOENT && *path)
        destination->kind = TO_NEW_FILE;
    else
        return false;
    return set_path(destination, "", path) && follow_links(destination) &&
           (destination->kind != TO_NEW_FILE ||
            stat(destination->folder, &destination->status) == 0);
}
