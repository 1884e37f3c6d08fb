#include <fabricmap/topology.h>

struct fm_fabric *fm_fabric_read(const char *path, struct fm_error *error)
{
    fm_fail_at(error, path, 0, "not a format that this release reads");
    return NULL;
}
