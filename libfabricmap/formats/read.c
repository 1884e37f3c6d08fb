/* Tells the formats of saved fabrics apart, by their content. */
#include <fabricmap/topology.h>

#include "formats/cache/cache.h"
#include "formats/read.h"
#include "formats/snapshot/snapshot.h"
#include "formats/topology/text.h"

struct fm_fabric *fabric_from_input(const char *path, struct input *input, struct fm_error *error)
{
    if (cache_recognises(input))
        return cache_read(path, input, error);
    if (!input_decode(input, error))
        return NULL;
    return snapshot_recognises(input) ? snapshot_read(input, error)
                                      : topology_text_read(input, error);
}

struct fm_fabric *fm_fabric_read(const char *path, struct fm_error *error)
{
    struct input input;
    struct fm_fabric *fabric =
        input_read(&input, path, error) ? fabric_from_input(path, &input, error) : NULL;
    input_free(&input);
    return fabric;
}
