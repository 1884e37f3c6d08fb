/* Plans as text with commas, semicolons or tabs. */
#include "formats/plan/readers.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { SNIFFED_BYTES = 64 * 1024 };

static const char delimiters[] = ",;\t";

#define QUOTE_CURE "if it is a ditto mark, remove it, or save the file from a spreadsheet"

/* The lines that one row takes up. */
struct line_list {
    const char **items;
    size_t count, capacity;
};

/* Returns false to stop the reading. */
typedef bool row_handler(const struct table_row *row, const struct line_list *lines, void *user);

struct splitter {
    row_handler *handler;
    void *user;
    bool stopped;
    bool row_is_open; /* a quoted cell goes on in the next line */
    struct table_row row;
    struct line_list lines;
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
    splitter->stopped = !splitter->handler(&splitter->row, &splitter->lines, splitter->user);
    splitter->lines.count = 0;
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
        ok = ARRAY_PUSH(splitter->lines, line) &&
             csv_parse(parser, line, length, take_cell, take_row, splitter) == length &&
             csv_parse(parser, "\n", 1, take_cell, take_row, splitter) == 1;
    }
    if (!ok && csv_error(parser) != CSV_EPARSE)
        return fm_fail_memory(error);
    if (splitter->row_is_open)
        return fm_fail_at(error, input->name, splitter->row.number,
                          "a quote in this row is never closed; " QUOTE_CURE);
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
    free(splitter->lines.items);
    free(splitter);
    return ok;
}

struct search {
    const struct plan_request *request; /* NULL to look for any wide row */
    unsigned row;
};

static bool look_at_row(const struct table_row *row, const struct line_list *lines, void *user)
{
    (void)lines;
    struct search *search = user;
    if (search->request ? plan_table_starts_at(row, search->request) : row->count >= 3)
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

char plan_csv_delimiter(const struct input *input, const struct plan_request *request)
{
    return *search_top(input, &(struct search){.request = request});
}

unsigned plan_csv_first_wide_row(const struct input *input)
{
    struct search search = {0};
    search_top(input, &search);
    return search.row;
}

/* A line as it would read if quotes meant nothing. */
static bool line_is_cable(const struct plan_table *table, const char *line, char delimiter)
{
    char texts[4 * TABLE_MAX_CELL];
    *stpncpy(texts, line, sizeof texts - 1) = '\0';
    struct table_row row = {0};
    char *rest = texts;
    for (char *text;
         row.count < TABLE_MAX_COLUMNS && (text = strsep(&rest, (char[]){delimiter, 0}));) {
        for (char *quote = text; (quote = strchr(quote, '"'));)
            *quote = text[1] ? ' ' : '1'; /* a lone one stands for whatever is above it */
        row.cells[row.count++] = table_cell_tidy(text);
    }
    return plan_table_is_cable(table, &row);
}

struct reading {
    struct plan_table table;
    const struct input *input;
    char delimiter;
};

/* To a CSV reader, all that lies between two ditto marks is one cell of several lines. */
static bool check_nothing_swallowed(const struct reading *reading, const struct table_row *row,
                                    const struct line_list *lines)
{
    size_t cables = 0;
    for (size_t i = 0; lines->count > 1 && i < lines->count; i++)
        cables += line_is_cable(&reading->table, lines->items[i], reading->delimiter);
    return !cables || cables <= plan_table_is_cable(&reading->table, row) ||
           fm_fail_at(reading->table.error, reading->input->name, row->number,
                      "a quote makes one row of the cables in rows %u to %u; " QUOTE_CURE,
                      row->number, reading->input->line);
}

static bool add_row(const struct table_row *row, const struct line_list *lines, void *user)
{
    struct reading *reading = user;
    bool started = reading->table.started;
    /* A quote among the headings can swallow rows too. */
    return (!started || check_nothing_swallowed(reading, row, lines)) &&
           plan_table_add_row(&reading->table, row) &&
           (started || check_nothing_swallowed(reading, row, lines));
}

bool plan_csv_read(struct fm_plan *plan, struct input *input, char delimiter,
                   const struct plan_request *request, struct fm_error *error)
{
    struct reading reading = {
        {plan, plan_add_source(plan, input->name, NULL, error), request, .error = error},
        input,
        delimiter};
    bool ok = reading.table.source && input_check_text(input, error) &&
              split(input, delimiter, add_row, &reading, error) &&
              plan_table_finish(&reading.table);
    plan_table_free(&reading.table);
    return ok;
}
