#include "formats/plan/columns.h"

#include "base/input.h"
#include "base/memory.h"

#include <private/labels.h>

#include <string.h>

enum { MOST_SIDE_WORDS = 6 };

/* What an end is called, and which of the two it is. NVIDIA's and UFM's words come first. */
static const struct side {
    int end;
    const char *words[MOST_SIDE_WORDS];
} sides[] = {
    {0, {"a", "aend", "aside", "enda", "sidea"}},
    {1, {"z", "zend", "zside", "endz", "sidez"}},
    {0, {"start"}},
    {1, {"end"}},
    {1, {"b", "bend", "bside", "endb", "sideb"}},
    {0, {"source", "src"}},
    {1, {"destination", "dest", "dst"}},
    {0, {"from"}},
    {1, {"to"}},
    {1, {"target"}},
    {0, {"local"}},
    {1, {"remote"}},
    {1, {"peer"}},
    {0, {"origin"}},
    {0, {"near", "nearend"}},
    {1, {"far", "farend"}},
    {0, {"1", "end1", "side1"}},
    {1, {"2", "end2", "side2"}},
    {0, {"switch"}},
    {0, {"leaf"}},
    {1, {"host", "server", "node"}},
    {1, {"spine"}},
    {0, {""}},
};

static bool is_whole_end(const unsigned columns[END_COLUMNS])
{
    return columns[COLUMN_PORT] && (columns[COLUMN_NODE] || columns[COLUMN_GUID]);
}

static bool shares_a_column(const unsigned a[END_COLUMNS], const unsigned b[END_COLUMNS])
{
    return a[COLUMN_PORT] == b[COLUMN_PORT] || (a[COLUMN_NODE] && a[COLUMN_NODE] == b[COLUMN_NODE]);
}

static unsigned repetition_of(const struct headings *headings, unsigned column)
{
    return column ? headings_find(headings, headings->texts[column - 1], column) : 0;
}

static bool find_by_sides(const struct headings *headings, struct plan_columns *columns)
{
    *columns = (struct plan_columns){0};
    for (const struct side *side = sides; side < sides + COUNT_OF(sides); side++) {
        unsigned found[END_COLUMNS];
        headings_find_side(headings, side->words, found);
        if (!is_whole_end(found) || shares_a_column(found, columns->ends[0]) ||
            shares_a_column(found, columns->ends[1]))
            continue;
        if (!is_whole_end(columns->ends[side->end]))
            memcpy(columns->ends[side->end], found, sizeof found);
        else if (!columns->unread)
            columns->unread = found[COLUMN_NODE];
    }
    for (int end = 0; end < 2; end++)
        for (int role = COLUMN_NODE; role <= COLUMN_GUID && !columns->repeated; role++)
            columns->repeated = repetition_of(headings, columns->ends[end][role]);
    return is_whole_end(columns->ends[0]) && is_whole_end(columns->ends[1]);
}

/* NVIDIA's older sheets have "Rack, U, Name, Port" twice, and only the order tells the ends. */
static bool find_by_order(const struct headings *headings, struct plan_columns *columns)
{
    *columns = (struct plan_columns){0};
    for (int role = COLUMN_NODE; role <= COLUMN_PORT; role++) {
        unsigned first = headings_find_role(headings, role, 0);
        unsigned second = headings_find_role(headings, role, first);
        columns->ends[0][role] = first;
        columns->ends[1][role] = second;
        if (second && !columns->repeated)
            columns->repeated = headings_find_role(headings, role, second);
    }
    return is_whole_end(columns->ends[0]) && is_whole_end(columns->ends[1]) &&
           columns->ends[0][COLUMN_PORT] < columns->ends[1][COLUMN_NODE];
}

static struct plan_columns columns_from(const unsigned chosen[CHOSEN_COLUMNS])
{
    struct plan_columns columns = {.rate = chosen[CHOSEN_RATE], .id = chosen[CHOSEN_ID]};
    memcpy(columns.ends, chosen, sizeof columns.ends);
    return columns;
}

static bool find_chosen(const struct headings *headings, const struct column_choice *choice,
                        struct plan_columns *columns)
{
    unsigned found[CHOSEN_COLUMNS] = {0};
    for (size_t i = 0; i < CHOSEN_COLUMNS; i++) {
        if (!*choice->headings[i].text)
            continue;
        char heading[HEADING_SIZE];
        heading_simplify(choice->headings[i].text, heading);
        /* A heading that is named twice means its first column, then its second. */
        unsigned after = 0;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (found[earlier] && strcmp(headings->texts[found[earlier] - 1], heading) == 0)
                after = found[earlier];
        if (!(found[i] = headings_find(headings, heading, after)))
            return false;
    }
    *columns = columns_from(found);
    unsigned again = repetition_of(headings, columns->ends[1][COLUMN_NODE]);
    if (again != columns->ends[0][COLUMN_NODE] &&
        repetition_of(headings, columns->ends[1][COLUMN_PORT]))
        columns->unread = again;
    return choice->given;
}

/* If these words name one of the chosen ends, the places that they name are that end's. */
static void take_places(const struct headings *headings, const char *const *words, unsigned *end)
{
    unsigned found[END_COLUMNS];
    headings_find_side(headings, words, found);
    for (int role = COLUMN_ROOM; role <= COLUMN_UNIT; role++)
        if (!end[role])
            end[role] = found[role];
}

static const char *text_at(const struct headings *headings, unsigned column)
{
    return table_cell(headings->row, column) ? headings->texts[column - 1] : "";
}

/* A word such as "Von" that only this end's headings have also marks its "Von Rack". */
static void find_places_by_word(const struct headings *headings, unsigned *end,
                                const unsigned *other)
{
    const char *heading = table_cell(headings->row, end[COLUMN_NODE]);
    struct fm_label copy = fm_label_format("%s", heading ? heading : "");
    char *rest = copy.text;
    for (const char *word; (word = strsep(&rest, " -_"));) {
        char simple[HEADING_SIZE];
        heading_simplify(word, simple);
        if (!strstr(text_at(headings, other[COLUMN_NODE]), simple))
            take_places(headings, (const char *[]){simple, NULL}, end);
    }
}

static void find_places_of_chosen(const struct headings *headings, struct plan_columns *columns)
{
    for (const struct side *side = sides; *side->words[0]; side++) {
        unsigned found[END_COLUMNS];
        headings_find_side(headings, side->words, found);
        for (int end = 0; end < 2; end++)
            if (shares_a_column(columns->ends[end], found))
                take_places(headings, side->words, columns->ends[end]);
    }
    for (int end = 0; end < 2; end++)
        find_places_by_word(headings, columns->ends[end], columns->ends[!end]);
}

/* A "Rack" of no side belongs to the left end, and a second one to the right end. */
static void find_places_by_order(const struct headings *headings, struct plan_columns *columns)
{
    int left = columns->ends[0][COLUMN_PORT] > columns->ends[1][COLUMN_PORT];
    for (int role = COLUMN_ROOM; role <= COLUMN_UNIT; role++) {
        unsigned first = headings_find_role(headings, role, 0);
        unsigned second = first ? headings_find_role(headings, role, first) : 0;
        if (columns->ends[0][role] || columns->ends[1][role] ||
            (!second && first > columns->ends[left][COLUMN_PORT]))
            continue;
        columns->ends[left][role] = first;
        columns->ends[!left][role] = second;
    }
}

static unsigned find_id(const struct headings *headings)
{
    static const char *const words[] = {"cableid",  "cablelabel", "cableno", "cablenumber",
                                        "cabletag", "cablename",  "linkid",  "connectionid",
                                        "label",    "id",         NULL};
    /* "Cable #" numbers the cables, but a mere "Cable" may give their kind. */
    unsigned cable = headings_find(headings, "cable", 0);
    return cable && strchr(table_cell(headings->row, cable), '#')
               ? cable
               : headings_find_any(headings, words);
}

static void find_details(const struct headings *headings, struct plan_columns *columns)
{
    find_places_by_order(headings, columns);
    if (!columns->id)
        columns->id = find_id(headings);
}

bool plan_columns_find(const struct table_row *row, const struct column_choice *choice,
                       struct plan_columns *columns)
{
    struct headings headings;
    headings_read(&headings, row);
    if (headings.filled < 4)
        return false;
    struct plan_columns found;
    if (find_chosen(&headings, choice, &found))
        find_places_of_chosen(&headings, &found);
    else if (!find_by_sides(&headings, &found) && !find_by_order(&headings, &found))
        return false;
    find_details(&headings, &found);
    if (!found.rate)
        found.rate = headings_find_any(
            &headings, (const char *[]){"rate", "linkrate", "speed", "linkspeed", NULL});
    found.width = headings_find_any(&headings, (const char *[]){"width", "linkwidth", NULL});
    found.protocol = headings_find(&headings, "protocol", 0);
    *columns = found;
    return true;
}

static unsigned column_number(const char *heading)
{
    uint64_t number = 0;
    fm_number_parse(heading, 10, 1, TABLE_MAX_COLUMNS, &number);
    return (unsigned)number;
}

struct plan_columns plan_columns_by_number(const struct column_choice *choice,
                                           const struct table_row *headings)
{
    unsigned numbers[CHOSEN_COLUMNS];
    for (size_t i = 0; i < CHOSEN_COLUMNS; i++)
        numbers[i] = column_number(choice->headings[i].text);
    struct plan_columns columns = columns_from(numbers);
    if (headings) {
        struct headings simple;
        headings_read(&simple, headings);
        find_places_of_chosen(&simple, &columns);
        find_details(&simple, &columns);
    }
    return columns;
}

/* Takes the "a-rack=" off an item, and gives that column's place in a choice; or else -1. */
static int take_key(char **item)
{
    static const char *const keys[CHOSEN_COLUMNS] = {
        "a-node=", "a-port=", "a-guid=",     "a-location=", "a-rack=", "a-u=",  "z-node=",
        "z-port=", "z-guid=", "z-location=", "z-rack=",     "z-u=",    "rate=", "id="};
    for (int i = 0; i < CHOSEN_COLUMNS; i++) {
        if (strncasecmp(*item, keys[i], strlen(keys[i])) == 0) {
            *item = text_trim(*item + strlen(keys[i]));
            return i;
        }
    }
    return -1;
}

bool column_choice_parse(const char *text, struct column_choice *choice, struct fm_error *error)
{
    static const int usual[] = {COLUMN_NODE, COLUMN_PORT, END_COLUMNS + COLUMN_NODE,
                                END_COLUMNS + COLUMN_PORT, CHOSEN_RATE};
    *choice = (struct column_choice){.given = text != NULL, .numbered = text != NULL};
    size_t count = 0;
    bool ok = true;
    for (const char *at = text; ok && at;) {
        struct fm_label given = take_item(&at);
        char *item = text_trim(given.text);
        int place = take_key(&item);
        if (place < 0 && count < COUNT_OF(usual))
            place = usual[count++];
        ok = place >= 0 && *item && !*choice->headings[place].text;
        if (ok)
            choice->headings[place] = fm_label_format("%s", item);
        choice->numbered &= column_number(item) != 0;
    }
    for (size_t i = 0; i < 4; i++)
        ok = ok && *choice->headings[usual[i]].text;
    return !text || ok ||
           fm_fail(error, FM_ERROR_INPUT,
                   "'%s' does not name a plan's columns: give NODE,PORT,NODE,PORT, then perhaps "
                   "RATE and others such as a-rack=HEADING",
                   text);
}

struct fm_label column_choice_label(const struct column_choice *choice)
{
    struct fm_label list = {""};
    const char *held = NULL;
    for (size_t i = 0; i < CHOSEN_COLUMNS; i++) {
        if (!*choice->headings[i].text)
            continue;
        if (held)
            list = fm_label_format("%s%s'%s'", list.text, *list.text ? ", " : "", held);
        held = choice->headings[i].text;
    }
    return fm_label_format("%s and '%s'", list.text, held ? held : "");
}
