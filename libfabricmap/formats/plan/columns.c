#include "formats/plan/columns.h"

#include "base/input.h"
#include "base/memory.h"

#include <ctype.h>
#include <string.h>

enum { HEADING_SIZE = 64, MOST_SPELLINGS = 12 };

/* Headings in lower case, without blanks and punctuation. */
struct headings {
    size_t count;
    char texts[TABLE_MAX_COLUMNS][HEADING_SIZE];
};

/* What the two ends are called: NVIDIA's and UFM's words first. */
static const char *const sides[][2] = {
    {"a", "z"},     {"start", "end"},    {"a", "b"},     {"source", "destination"},
    {"src", "dst"}, {"src", "dest"},     {"from", "to"}, {"source", "target"},
    {"", "peer"},   {"local", "remote"},
};

/* Best first. */
static const char *const spellings[END_COLUMNS][MOST_SPELLINGS] = {
    [COLUMN_NODE] = {"node", "nodename", "device", "devicename", "name", "hostname", "host",
                     "switch", ""},
    [COLUMN_PORT] = {"port", "hcaport", "portnumber", "portname"},
    [COLUMN_GUID] = {"guid", "nodeguid", "portguid"},
    [COLUMN_ROOM] = {"location", "devicelocation"},
    [COLUMN_RACK] = {"rack"},
    [COLUMN_UNIT] = {"u", "ru", "unit", "uheight", "rackunit"},
};

static void simplify(const char *text, char simple[HEADING_SIZE])
{
    size_t length = 0;
    /* UFM starts the headings with this, in whichever cell comes first. */
    if (text && strncasecmp(text, "#Fields:", strlen("#Fields:")) == 0)
        text += strlen("#Fields:");
    for (; text && *text && length < HEADING_SIZE - 1; text++)
        if (isalnum((unsigned char)*text) || !isascii(*text))
            simple[length++] = (char)tolower((unsigned char)*text);
    simple[length] = '\0';
}

/* The first column after `after` with this heading, or 0. */
static unsigned find(const struct headings *headings, const char *side, const char *word,
                     unsigned after)
{
    size_t length = strlen(side);
    for (unsigned i = after; i < headings->count; i++) {
        const char *text = headings->texts[i];
        if (*text && strncmp(text, side, length) == 0 && strcmp(text + length, word) == 0)
            return i + 1;
    }
    return 0;
}

static unsigned find_any(const struct headings *headings, const char *side,
                         const char *const *words, unsigned after)
{
    unsigned column = 0;
    for (; *words && !column; words++)
        column = find(headings, side, *words, after);
    return column;
}

/* The same, but the leftmost of all spellings. */
static unsigned find_leftmost(const struct headings *headings, const char *const *words,
                              unsigned after)
{
    unsigned leftmost = 0;
    for (; *words; words++) {
        unsigned column = find(headings, "", *words, after);
        if (column && (!leftmost || column < leftmost))
            leftmost = column;
    }
    return leftmost;
}

static bool has_both_ends(const struct plan_columns *columns)
{
    for (int end = 0; end < 2; end++)
        if (!columns->ends[end][COLUMN_PORT] ||
            (!columns->ends[end][COLUMN_NODE] && !columns->ends[end][COLUMN_GUID]))
            return false;
    return true;
}

static bool find_by_sides(const struct headings *headings, const char *const side[2],
                          struct plan_columns *columns)
{
    *columns = (struct plan_columns){0};
    for (int end = 0; end < 2; end++) {
        for (int role = 0; role < END_COLUMNS; role++) {
            unsigned column = find_any(headings, side[end], spellings[role], 0);
            unsigned again = column ? find(headings, "", headings->texts[column - 1], column) : 0;
            columns->ends[end][role] = column;
            if (again && role <= COLUMN_GUID)
                columns->repeated = again;
        }
    }
    return has_both_ends(columns);
}

/* NVIDIA's older sheets have "Rack, U, Name, Port" twice, and only the order tells the ends. */
static bool find_by_order(const struct headings *headings, struct plan_columns *columns)
{
    *columns = (struct plan_columns){0};
    for (int role = COLUMN_NODE; role <= COLUMN_PORT; role++) {
        unsigned first = find_leftmost(headings, spellings[role], 0);
        unsigned second = find_leftmost(headings, spellings[role], first);
        columns->ends[0][role] = first;
        columns->ends[1][role] = second;
        if (second && !columns->repeated)
            columns->repeated = find_leftmost(headings, spellings[role], second);
    }
    return has_both_ends(columns) && columns->ends[0][COLUMN_PORT] < columns->ends[1][COLUMN_NODE];
}

static bool find_chosen(const struct headings *headings, const struct column_choice *choice,
                        struct plan_columns *columns)
{
    *columns = (struct plan_columns){0};
    unsigned found[COUNT_OF(choice->headings)] = {0};
    for (size_t i = 0; i < choice->count; i++) {
        char heading[HEADING_SIZE];
        simplify(choice->headings[i].text, heading);
        /* A heading that is named twice means its first column, then its second. */
        unsigned after = 0;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(headings->texts[found[earlier] - 1], heading) == 0)
                after = found[earlier];
        found[i] = find(headings, "", heading, after);
        if (!found[i])
            return false;
    }
    for (int i = 0; i < 4; i++)
        columns->ends[i / 2][i % 2] = found[i];
    columns->rate = found[4];
    return choice->count > 0;
}

/* A "Rack" of no side belongs to the left end, and a second one to the right end. */
static void find_places_by_order(const struct headings *headings, struct plan_columns *columns)
{
    int left = columns->ends[0][COLUMN_PORT] > columns->ends[1][COLUMN_PORT];
    for (int role = COLUMN_ROOM; role <= COLUMN_UNIT; role++) {
        unsigned first = find_leftmost(headings, spellings[role], 0);
        unsigned second = first ? find_leftmost(headings, spellings[role], first) : 0;
        if (columns->ends[0][role] || columns->ends[1][role] ||
            (!second && first > columns->ends[left][COLUMN_PORT]))
            continue;
        columns->ends[left][role] = first;
        columns->ends[!left][role] = second;
    }
}

bool plan_columns_find(const struct table_row *row, const struct column_choice *choice,
                       struct plan_columns *columns)
{
    struct headings headings;
    size_t filled = 0;
    for (headings.count = 0; headings.count < row->count; headings.count++) {
        simplify(row->cells[headings.count], headings.texts[headings.count]);
        filled += *headings.texts[headings.count] != '\0';
    }
    if (filled < 4)
        return false;
    struct plan_columns found;
    bool ok = find_chosen(&headings, choice, &found);
    for (size_t i = 0; i < COUNT_OF(sides) && !ok; i++)
        ok = find_by_sides(&headings, sides[i], &found);
    if (!ok && !find_by_order(&headings, &found))
        return false;
    find_places_by_order(&headings, &found);
    if (!found.rate)
        found.rate = find_any(&headings, "",
                              (const char *[]){"rate", "linkrate", "speed", "linkspeed", NULL}, 0);
    found.width = find_any(&headings, "", (const char *[]){"width", "linkwidth", NULL}, 0);
    found.protocol = find(&headings, "", "protocol", 0);
    *columns = found;
    return true;
}

static unsigned column_number(const struct fm_label *heading)
{
    uint64_t number = 0;
    fm_number_parse(heading->text, 10, 1, TABLE_MAX_COLUMNS, &number);
    return (unsigned)number;
}

bool column_choice_parse(const char *text, struct column_choice *choice, struct fm_error *error)
{
    *choice = (struct column_choice){.numbered = text != NULL};
    const char *at = text;
    while (at && choice->count < COUNT_OF(choice->headings)) {
        struct fm_label given = fm_label_format("%.*s", (int)strcspn(at, ","), at);
        struct fm_label *heading = &choice->headings[choice->count++];
        *heading = fm_label_format("%s", text_trim(given.text));
        choice->numbered &= column_number(heading) != 0;
        at = strchr(at, ',');
        if (at)
            at++;
    }
    return !text || (!at && choice->count >= 4) ||
           fm_fail(
               error, FM_ERROR_INPUT,
               "'%s' does not name a plan's columns: give NODE,PORT,NODE,PORT and perhaps ,RATE",
               text);
}

struct plan_columns plan_columns_by_number(const struct column_choice *choice)
{
    struct plan_columns columns = {.rate = column_number(&choice->headings[4])};
    for (int i = 0; i < 4; i++)
        columns.ends[i / 2][i % 2] = column_number(&choice->headings[i]);
    return columns;
}
