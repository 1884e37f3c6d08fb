/* The one place where files are read and become text. */
#ifndef BASE_INPUT_H
#define BASE_INPUT_H

#include <fabricmap/error.h>

enum { INPUT_MAX_BYTES = 1 << 30, INPUT_MAX_LINE = 1 << 20 };

struct input {
    const char *name; /* for messages */
    char *bytes;      /* followed by a NUL */
    size_t length;
    size_t position;
    unsigned line; /* the one that input_next_line returned last, from 1 */
    /* For a file that is read in pieces. */
    void *unread; /* NULL once its end has been read */
    size_t capacity, dropped;
};

/* Reads a whole file, or standard input for "-", and unpacks gzip. Free it even after a failure. */
bool input_read(struct input *input, const char *path, struct fm_error *error);
void input_free(struct input *input);

/* As input_read, but only the first piece. */
bool input_open(struct input *input, const char *path, struct fm_error *error);
/* Reads on until it holds this many bytes, or the file ends. */
bool input_fill(struct input *input, size_t length, struct fm_error *error);
/* Lets go of its first bytes. */
void input_drop(struct input *input, size_t count);

/* Drops a byte-order mark, and turns UTF-16 that has one into UTF-8. */
bool input_decode(struct input *input, struct fm_error *error);

/* Turns text into UTF-8 from an encoding that the user has named, as iconv names it. */
bool input_decode_from(struct input *input, const char *encoding, struct fm_error *error);

/* Refuses a line that is past the limit. */
bool input_check_lines(const struct input *input, struct fm_error *error);

/* The same, and refuses NUL bytes. */
bool input_check_text(const struct input *input, struct fm_error *error);

/* input_read, input_decode and input_check_text. */
bool input_read_text(struct input *input, const char *path, struct fm_error *error);

/* The next line, ended in place at its LF, CRLF or CR. NULL after the last. */
char *input_next_line(struct input *input);

/* Drops blanks from both ends, in place. */
char *text_trim(char *text);

#endif
