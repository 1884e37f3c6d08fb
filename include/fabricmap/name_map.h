/* Node-name maps: lines of `GUID "name"`, with # comments. */
#ifndef FABRICMAP_NAME_MAP_H
#define FABRICMAP_NAME_MAP_H

#include <fabricmap/fabric.h>

FM_BEGIN_DECLS

struct fm_name_map;

/*
 * The caller frees the map. Where a GUID is listed twice, its first name counts. A line that cannot
 * be read is FM_ERROR_INPUT.
 */
struct fm_name_map *fm_name_map_read(const char *path, struct fm_error *error);

/* Takes NULL. */
void fm_name_map_free(struct fm_name_map *map);

/* Printable UTF-8 that lives as long as the map, or NULL. map may be NULL. */
const char *fm_name_map_find(const struct fm_name_map *map, uint64_t node_guid);

/* Renames the nodes that the map lists. The fabric keeps its own copies. map may be NULL. */
bool fm_name_map_apply(const struct fm_name_map *map, struct fm_fabric *fabric,
                       struct fm_error *error);

FM_END_DECLS
#endif
