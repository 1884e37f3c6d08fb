/*
 * Shows a program $FAKE_ROOT/sys/class/infiniband*, $FAKE_ROOT/dev/infiniband and
 * $FAKE_ROOT/etc/fabricmap in place of the real ones. A file with mode 0 cannot be opened, not even
 * by root.
 */
#undef _FORTIFY_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define REAL(name)                                                                                 \
    __typeof__(name) *real_##name;                                                                 \
    *(void **)&real_##name = dlsym(RTLD_NEXT, #name)

static const char *moved(const char *path, char buffer[PATH_MAX])
{
    const char *root = getenv("FAKE_ROOT");
    if (!root ||
        (strstr(path, "/sys/class/infiniband") != path && strstr(path, "/dev/infiniband") != path &&
         strstr(path, "/etc/fabricmap") != path))
        return path;
    snprintf(buffer, PATH_MAX, "%s%s", root, path);
    return buffer;
}

int open(const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    char buffer[PATH_MAX];
    struct stat status;
    path = moved(path, buffer);
    if (path == buffer && stat(path, &status) == 0 && !(status.st_mode & ACCESSPERMS)) {
        errno = EACCES;
        return -1;
    }
    return openat(AT_FDCWD, path, flags, mode);
}

int lstat(const char *path, struct stat *status)
{
    char buffer[PATH_MAX];
    return fstatat(AT_FDCWD, moved(path, buffer), status, AT_SYMLINK_NOFOLLOW);
}

DIR *opendir(const char *path)
{
    char buffer[PATH_MAX];
    REAL(opendir);
    return real_opendir(moved(path, buffer));
}

int scandir(const char *path, struct dirent ***names, int (*select)(const struct dirent *),
            int (*compare)(const struct dirent **, const struct dirent **))
{
    char buffer[PATH_MAX];
    return scandirat(AT_FDCWD, moved(path, buffer), names, select, compare);
}
