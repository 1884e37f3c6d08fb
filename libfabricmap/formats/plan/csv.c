/* Plans as text with commas, semicolons or tabs. */
#include "formats/plan/readers.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { SNIFFED_BYTES = 64 * 1024 };

static const char delimiters[] = ",;\t";

/* Returns false to stop the reading. */
typedef bool row_handler(const struct table_row *row, void *user);

struct splitter {
    row_handler *handler;
    void *user;
    bool stopped;
    bool row_is_open; /* a quoted cell goes on in the next line */
    struct table_row row;
    char texts[TABLE_MAX_COLUMNS][TABLE_MAX_CELL];
};

static void take_cell(void *bytes, size_t length, void *user)
{
    struct splitter *splitter = user;
    struct table_row *row = &splitter->row;
    if (row->count == TABLE_MAX_COLUMNS)
        return;
    char *text = splitter->texts[row->count];
    length = MIN(length, TABLE_MAX_CELL - 1);
    if (length)
        memcpy(text, bytes, length);
    text[length] = '\0';
    row->cells[row->count++] = table_cell_tidy(text);
}

static void take_row(int terminator, void *user)
{
    (void)terminator;
    struct splitter *splitter = user;
    splitter->stopped = !splitter->handler(&splitter->row, splitter->user);
    splitter->row.count = 0;
    splitter->row_is_open = false;
}

/* By default libcsv would take a tab that ends a cell for a blank. */
static int is_space(unsigned char character)
{
    return character == ' ';
}

/* Line by line, so that each row knows where it starts. */
static bool split_lines(struct splitter *splitter, struct csv_parser *parser, struct input *input,
                        struct fm_error *error)
{
    bool ok = true;
    for (char *line; ok && !splitter->stopped && (line = input_next_line(input));) {
        if (!splitter->row_is_open)
            splitter->row.number = input->line;
        /* A stray quote, as in 3" cable, is harmless unless it swallows the rows below. */
        csv_set_opts(parser, CSV_REPALL_NL | (splitter->row_is_open ? CSV_STRICT : 0));
        splitter->row_is_open = true;
        size_t length = strlen(line);
        ok = csv_parse(parser, line, length, take_cell, take_row, splitter) == length &&
             csv_parse(parser, "\n", 1, take_cell, take_row, splitter) == 1;
    }
    if (!ok && csv_error(parser) != CSV_EPARSE)
        return fm_fail_memory(error);
    if (splitter->row_is_open)
        return fm_fail_at(error, input->name, splitter->row.number,
                          "a quote in this row is never closed");
    return !splitter->stopped;
}

static bool split(struct input *input, char delimiter, row_handler *handler, void *user,
                  struct fm_error *error)
{
    struct csv_parser parser;
    struct splitter *splitter = calloc(1, sizeof *splitter);
    if (!splitter || csv_init(&parser, 0) != 0) {
        free(splitter);
        return fm_fail_memory(error);
    }
    splitter->handler = handler;
    splitter->user = user;
    csv_set_delim(&parser, (unsigned char)delimiter);
    csv_set_space_func(&parser, is_space);
    csv_set_blk_size(&parser, SNIFFED_BYTES);
    bool ok = split_lines(splitter, &parser, input, error);
    csv_free(&parser);
    free(splitter);
    return ok;
}

struct search {
    const struct column_choice *choice; /* NULL to look for any wide row */
    unsigned row;
};

static bool look_at_row(const struct table_row *row, void *user)
{
    struct search *search = user;
    if (search->choice ? plan_table_starts_at(row, search->choice) : row->count >= 3)
        search->row = row->number;
    return !search->row;
}

static const char *search_top(const struct input *input, struct search *search)
{
    const char *delimiter = delimiters;
    for (; *delimiter; delimiter++) {
        struct input top = {.name = input->name, .bytes = strndup(input->bytes, SNIFFED_BYTES)};
        top.length = top.bytes ? strlen(top.bytes) : 0;
        split(&top, *delimiter, look_at_row, search, NULL);
        input_free(&top);
        if (search->row)
            break;
    }
    return delimiter;
}

char plan_csv_delimiter(const struct input *input, const struct column_choice *choice)
{
    return *search_top(input, &(struct search){.choice = choice});
}

unsigned plan_csv_first_wide_row(const struct input *input)
{
    struct search search = {0};
    search_top(input, &search);
    return search.row;
}

static bool add_row(const struct table_row *row, void *table)
{
    return plan_table_add_row(table, row);
}

bool plan_csv_read(struct fm_plan *plan, struct input *input, char delimiter,
                   const struct column_choice *choice, struct fm_error *error)
{
    struct plan_table table = {plan, plan_add_source(plan, input->name, NULL, error), choice,
                               .error = error};
    return table.source && input_check_text(input, error) &&
           split(input, delimiter, add_row, &table, error) && plan_table_finish(&table);
}
