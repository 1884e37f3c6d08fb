/* A table of text, written in aligned columns or as CSV. A failure is kept for the write. */
#ifndef FABRICMAP_TABLE_H
#define FABRICMAP_TABLE_H

#include <fabricmap/error.h>
#include <stdio.h>

FM_BEGIN_DECLS

struct fm_table;

/* headings ends with NULL. The caller frees the table. */
struct fm_table *fm_table_new(const char *const *headings, struct fm_error *error);

/* Takes NULL. */
void fm_table_free(struct fm_table *table);

/* Adds the next cell, row by row. Its text is made printable. */
void fm_table_add(struct fm_table *table, const char *format, ...) FM_PRINTF(2);

/* For rows that go on from an earlier table. */
void fm_table_hide_headings(struct fm_table *table);

/* An empty cell shows as "-". */
bool fm_table_write_text(const struct fm_table *table, FILE *stream, struct fm_error *error);

/* A cell that a spreadsheet would run as a formula gets a leading apostrophe. */
bool fm_table_write_csv(const struct fm_table *table, FILE *stream, struct fm_error *error);

FM_END_DECLS
#endif
