/*
 * Takes a line apart from the left. Each function skips blanks first. On a match it moves *at past
 * what it took; otherwise *at stays.
 */
#ifndef FORMATS_CURSOR_H
#define FORMATS_CURSOR_H

#include <stdbool.h>
#include <stdint.h>

char *skip_blanks(char *text);

/* In any letter case. The text need not end at a blank, since logs lose their tabs. */
bool take_text(char **at, const char *text);

/* Base 16 allows "0x". */
bool take_number(char **at, int base, uint64_t max, uint64_t *value);

/* A number between two texts, as in "[", 12, "]" or "lid", 7, "". */
bool take_between(char **at, const char *before, int base, uint64_t max, uint64_t *value,
                  const char *after);

/* These end their result in place, and return NULL if there is none. */
char *take_quoted(char **at);
char *take_word(char **at);

#endif
