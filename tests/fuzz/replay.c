/* Runs a fuzz target once on each file, in a build without libFuzzer. */
#include "base/input.h"
#include "fuzz/fuzzing.h"

int main(int argc, char **argv)
{
    REQUIRE(argc > 1);
    for (int i = 1; i < argc; i++) {
        struct input input;
        puts(argv[i]);
        REQUIRE(input_read(&input, argv[i], NULL));
        LLVMFuzzerTestOneInput((const uint8_t *)input.bytes, input.length);
        input_free(&input);
    }
    return 0;
}
