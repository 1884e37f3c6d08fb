#include "support/testing.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void assert_contains_at(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" is not in \"%s\"\n", part, text ? text : "(null)");
    _fail(file, line);
}

struct fm_label file_with_bytes(const void *bytes, size_t length)
{
    int descriptor = memfd_create("test", 0);
    assert_true(descriptor >= 0);
    assert_int_equal(write(descriptor, bytes, length), length);
    return fm_label_format("/proc/self/fd/%d", descriptor);
}

struct fm_label file_with(const char *text)
{
    return file_with_bytes(text, strlen(text));
}

FILE *capture_start(struct capture *capture)
{
    capture->stream = open_memstream(&capture->text, &capture->length);
    assert_non_null(capture->stream);
    return capture->stream;
}

char *capture_end(struct capture *capture)
{
    assert_int_equal(fclose(capture->stream), 0);
    return capture->text;
}
