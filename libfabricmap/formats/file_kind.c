#include <private/file_kind.h>

#include "formats/cache/layout.h"
#include "formats/snapshot/snapshot.h"

#include <stdio.h>
#include <string.h>

static struct fm_label start_of(const char *path)
{
    struct fm_label start = {""};
    FILE *file = fopen(path, "rbe");
    if (file) {
        start.text[fread(start.text, 1, sizeof start.text - 1, file)] = '\0';
        fclose(file);
    }
    return start;
}

bool file_is_snapshot(const char *path)
{
    return strstr(start_of(path).text, "\"" SNAPSHOT_FORMAT "\"") != NULL;
}

bool file_is_anonymous(const char *path)
{
    return strstr(start_of(path).text, "\"" SNAPSHOT_ANONYMOUS "\"") != NULL;
}

bool file_is_cache(const char *path)
{
    uint32_t magic = htole32(CACHE_MAGIC);
    return memcmp(start_of(path).text, &magic, sizeof magic) == 0;
}
