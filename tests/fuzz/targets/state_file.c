/* The file of `local --state`. */
#include "fuzz/fuzzing.h"
#include "native/local/state.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct fm_error error;
    struct state *state = state_open(fuzz_file(data, size), &error);
    if (!state)
        require_clear_refusal(&error);
    /* No input names this boot, so none of its readings may count. */
    REQUIRE(!state || !state_earlier(state, &(struct fm_host_port){.guid = 0x2c9}));
    state_close(state);
    return 0;
}
