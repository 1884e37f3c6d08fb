/* Thresholds, ibdiag.conf, and files of findings to silence. */
#include "fuzz/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = fuzz_file(data, size);
    struct fm_error error;
    if (!fm_thresholds_load(&(struct fm_thresholds){0}, path, &error))
        require_clear_refusal(&error);
    if (!fm_options_load(&FM_INIT(fm_options, .port = 0), path, &error))
        require_clear_refusal(&error);
    struct fm_filter *filter = fm_filter_new(NULL);
    if (!fm_filter_load(filter, FM_FILTER_IGNORE, path, &error))
        require_clear_refusal(&error);
    fm_filter_free(filter);
    return 0;
}
