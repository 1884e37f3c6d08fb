/* cmocka, and what most unit tests need. */
#ifndef SUPPORT_TESTING_H
#define SUPPORT_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <fabricmap/fabricmap.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_contains(text, part) assert_contains_at(text, part, __FILE__, __LINE__)
void assert_contains_at(const char *text, const char *part, const char *file, int line);

/* The path of a file in memory with this content. It lives until the program ends. */
struct fm_label file_with(const char *text);
struct fm_label file_with_bytes(const void *bytes, size_t length);

/* Collects what is written to a stream. */
struct capture {
    FILE *stream;
    char *text;
    size_t length;
};

FILE *capture_start(struct capture *capture);
/* Returns the text, which the caller frees. */
char *capture_end(struct capture *capture);

#endif
