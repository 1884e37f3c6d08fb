/* What may come through a launcher's streams in `fabricmap bw --hosts`, in either direction. */
#include "fuzz/fuzzing.h"
#include "rdma/bw/hosts/lines.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static void require_round_trip(const char *text)
{
    struct line line;
    char first[MAX_LINE], second[MAX_LINE];
    line_decode(text, &line);
    size_t length = line.type < LINE_TYPES ? line_encode(&line, first) : 0;
    if (!length)
        return;
    first[length - 1] = '\0';
    line_decode(first, &line);
    REQUIRE(line.type < LINE_TYPES && line_encode(&line, second) == length);
    REQUIRE(memcmp(first, second, length - 1) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct line_reader reader = {0};
    int descriptor = open(fuzz_file(data, size), O_RDONLY);
    REQUIRE(descriptor >= 0);
    for (bool is_open = true; is_open;) {
        is_open = line_reader_fill(&reader, descriptor);
        for (const char *text; (text = line_reader_next(&reader));)
            require_round_trip(text);
    }
    REQUIRE(reader.start == reader.filled);
    close(descriptor);
    return 0;
}
