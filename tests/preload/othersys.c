/* Makes a program that uses libibumad read $OTHERSYS/class where it means /sys/class. */
#undef _FORTIFY_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIND_NEXT(name)                                                                            \
    __typeof__(name) *next;                                                                        \
    *(void **)&next = dlsym(RTLD_NEXT, #name)

static const char *redirect(const char *path, char buffer[PATH_MAX])
{
    const char *root = getenv("OTHERSYS");
    if (!root || strncmp(path, "/sys/class/", strlen("/sys/class/")) != 0)
        return path;
    snprintf(buffer, PATH_MAX, "%s%s", root, path + strlen("/sys"));
    return buffer;
}

int open(const char *path, int flags, ...)
{
    FIND_NEXT(open);
    va_list args;
    va_start(args, flags);
    mode_t mode = flags & O_CREAT ? va_arg(args, mode_t) : 0;
    va_end(args);
    return next(redirect(path, (char[PATH_MAX]){0}), flags, mode);
}

FILE *fopen(const char *path, const char *mode)
{
    FIND_NEXT(fopen);
    return next(redirect(path, (char[PATH_MAX]){0}), mode);
}

DIR *opendir(const char *path)
{
    FIND_NEXT(opendir);
    return next(redirect(path, (char[PATH_MAX]){0}));
}

int scandir(const char *path, struct dirent ***entries, int (*keep)(const struct dirent *),
            int (*order)(const struct dirent **, const struct dirent **))
{
    FIND_NEXT(scandir);
    return next(redirect(path, (char[PATH_MAX]){0}), entries, keep, order);
}
