/* Why a call failed. */
#ifndef FABRICMAP_ERROR_H
#define FABRICMAP_ERROR_H

#include <fabricmap/api.h>

FM_BEGIN_DECLS

enum fm_error_kind {
    FM_ERROR_UNKNOWN,
    FM_ERROR_LOCAL,     /* this host: no usable port, no permission, no memory, a failed write */
    FM_ERROR_NO_ANSWER, /* every try timed out */
    FM_ERROR_REFUSED,   /* the device answered with mad_status */
    FM_ERROR_BAD_REPLY, /* the device answered with something that cannot be right */
    FM_ERROR_INPUT,     /* an argument or a file is wrong */
    FM_ERROR_STOPPED,   /* interrupted, or past the deadline */
    FM_ERROR_CHANGED,   /* of a gap: it kept changing while the fabric was read */
    FM_ERROR_PARTITION, /* of a gap: the P_Key in use cannot reach some nodes */
};

struct fm_error {
    enum fm_error_kind kind;
    int system_error;    /* an errno value, or 0 */
    unsigned line;       /* in the input file, from 1; or 0 */
    uint16_t mad_status; /* with FM_ERROR_REFUSED */
    char message[1024];  /* one printable line; starts with "FILE:LINE: " where there is one */
    uint64_t reserved[4];
};

/* Each of these fills *error and returns false, so that a failure path is one statement. */
bool fm_fail(struct fm_error *error, enum fm_error_kind kind, const char *format, ...) FM_PRINTF(3);

/* Appends ": " and the text of system_error to the message. */
bool fm_fail_errno(struct fm_error *error, enum fm_error_kind kind, int system_error,
                   const char *format, ...) FM_PRINTF(4);

/* Bad input at a line of a file. Line 0 blames the whole file. */
bool fm_fail_at(struct fm_error *error, const char *file, unsigned line, const char *format, ...)
    FM_PRINTF(4);

/* "out of memory", as FM_ERROR_LOCAL. */
bool fm_fail_memory(struct fm_error *error);

/* Puts "what was being done: " before the message of an error that is already filled. */
bool fm_fail_while(struct fm_error *error, const char *format, ...) FM_PRINTF(2);

FM_END_DECLS
#endif
