#include <fabricmap/api.h>

const char *fm_version(void)
{
    return FABRICMAP_VERSION;
}
