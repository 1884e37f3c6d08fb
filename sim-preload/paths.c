/*
 * ibsim's preload builds a mock sysfs in ./sys-PID. That fails in a read-only folder, breaks at a
 * chdir, and stays behind when the program is killed. This library comes after it in LD_PRELOAD
 * and moves that one tree into the simulator's folder. It changes no other path.
 */
#include "rate.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOVED(path) moved(path, (char[PATH_MAX]){0})

static char tree[32]; /* empty until the program makes it */
static char new_parent[PATH_MAX / 2];

static const char *moved(const char *path, char *buffer)
{
    size_t length = strlen(tree);
    if (!length || strncmp(path, tree, length) != 0 || (path[length] && path[length] != '/'))
        return path;
    snprintf(buffer, PATH_MAX, "%s/%s", new_parent, path);
    return buffer;
}

static void notice_tree(const char *path)
{
    char own[sizeof tree];
    snprintf(own, sizeof own, "./sys-%d", getpid());
    const char *folder = getenv("FABRICMAP_SIM");
    if (!folder || strcmp(path, own) != 0)
        return;
    snprintf(new_parent, sizeof new_parent, "%s/clients", folder);
    /* Another user cannot write there, and keeps ibsim's own way. */
    if (access(new_parent, W_OK) == 0)
        memcpy(tree, own, sizeof tree);
}

int mkdir(const char *path, mode_t mode)
{
    notice_tree(path);
    return mkdirat(AT_FDCWD, MOVED(path), mode);
}

int rmdir(const char *path)
{
    return unlinkat(AT_FDCWD, MOVED(path), AT_REMOVEDIR);
}

int unlink(const char *path)
{
    return unlinkat(AT_FDCWD, MOVED(path), 0);
}

int stat(const char *path, struct stat *status)
{
    return fstatat(AT_FDCWD, MOVED(path), status, 0);
}

/* What stat is called in a library that was built before glibc 2.33, as Debian 12's was. */
int __xstat(int version, const char *path, struct stat *status);
int __xstat(int version, const char *path, struct stat *status)
{
    (void)version;
    return fstatat(AT_FDCWD, MOVED(path), status, 0);
}

int open(const char *path, int flags, ...)
{
    va_list args;
    va_start(args, flags);
    mode_t mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(args, mode_t) : 0;
    va_end(args);
    return openat(AT_FDCWD, MOVED(path), flags, mode);
}

FILE *fopen(const char *path, const char *mode)
{
    const char *place = MOVED(path);
    bool is_rate =
        *mode == 'w' && strstr(path, "./sys-") == path && !strcmp(basename(path), "rate");
    return fopen64(is_rate && write_own_rate(place) ? "/dev/null" : place, mode);
}

DIR *opendir(const char *path)
{
    int folder = openat(AT_FDCWD, MOVED(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return folder < 0 ? NULL : fdopendir(folder);
}

int scandir(const char *path, struct dirent ***entries, int (*keep)(const struct dirent *),
            int (*compare)(const struct dirent **, const struct dirent **))
{
    return scandirat(AT_FDCWD, MOVED(path), entries, keep, compare);
}
