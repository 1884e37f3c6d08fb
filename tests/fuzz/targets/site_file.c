#include "cli/site_file.h"
#include "fuzz/fuzzing.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct fm_error error;
    struct site site = {.path = fuzz_file(data, size)};
    if (!site_read(&site, &error))
        require_clear_refusal(&error);
    for (size_t i = 0; i < site.settings.count; i++) {
        const struct site_setting *setting = &site.settings.items[i];
        REQUIRE(setting->key->traits & KEY_IS_FLAG ? !setting->value : *setting->value);
    }
    arena_free(&site.arena);
    free(site.settings.items);
    return 0;
}
