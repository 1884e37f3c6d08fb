/* Saved fabrics. Each format has a corpus of its own. */
#include "fuzz/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct fm_error error;
    struct fm_fabric *fabric = fm_fabric_read(fuzz_file(data, size), &error);
    if (fabric)
        exercise_fabric(fabric);
    else
        require_clear_refusal(&error);
    return 0;
}
