/* mstflint's tools read tables from /usr/share/mstflint. This finds them in $MSTFLINT_ROOT. */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *open_moved(const char *function, const char *path, const char *mode)
{
    FILE *(*next)(const char *, const char *);
    *(void **)&next = dlsym(RTLD_NEXT, function);
    const char *root = getenv("MSTFLINT_ROOT");
    if (!root || strstr(path, "/usr/share/mstflint") != path)
        return next(path, mode);
    char moved[PATH_MAX];
    snprintf(moved, sizeof moved, "%s%s", root, path);
    return next(moved, mode);
}

FILE *fopen(const char *path, const char *mode)
{
    return open_moved("fopen", path, mode);
}

FILE *fopen64(const char *path, const char *mode)
{
    return open_moved("fopen64", path, mode);
}
