/* What the fuzz targets share. */
#ifndef FUZZ_FUZZING_H
#define FUZZ_FUZZING_H

#include <fabricmap/fabricmap.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) require(condition, #condition)
void require(bool holds, const char *what);

/* The path of a file with this content, until the next call. */
const char *fuzz_file(const void *data, size_t size);

/* A stream that takes anything. */
FILE *fuzz_sink(void);

/* A refusal must be one printable line that blames the input. */
void require_clear_refusal(const struct fm_error *error);

/* Checks the model's invariants, hands the fabric to every rule and writer, and frees it. */
void exercise_fabric(struct fm_fabric *fabric);

#endif
