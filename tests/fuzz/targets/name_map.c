#include "fuzz/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct fm_error error;
    struct fm_name_map *map = fm_name_map_read(fuzz_file(data, size), &error);
    if (!map)
        require_clear_refusal(&error);
    const char *name = fm_name_map_find(map, 0x2c9);
    REQUIRE(!name || *name);
    fm_name_map_free(map);
    return 0;
}
