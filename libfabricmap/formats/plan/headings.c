#include "formats/plan/headings.h"

#include <ctype.h>
#include <string.h>

enum { MOST_SPELLINGS = 16 };

/* Best first. */
static const char *const spellings[END_COLUMNS][MOST_SPELLINGS] = {
    [COLUMN_NODE] = {"node", "nodename", "device", "devicename", "name", "hostname", "host",
                     "switch", "switchname", "equipment", "system", "server", ""},
    [COLUMN_PORT] = {"port", "hcaport", "portnumber", "portname", "portno", "portnum", "portlabel",
                     "portid", "deviceport", "interface"},
    [COLUMN_GUID] = {"guid", "nodeguid", "portguid"},
    [COLUMN_ROOM] = {"location", "devicelocation", "room", "hall"},
    [COLUMN_RACK] = {"rack", "rackname", "rackid", "rackno", "racknumber", "cabinet", "cab"},
    [COLUMN_UNIT] = {"u", "ru", "unit", "uheight", "rackunit", "racku", "uposition", "upos",
                     "ruposition", "rackposition", "elevation"},
};

void heading_simplify(const char *text, char simple[HEADING_SIZE])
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

void headings_read(struct headings *headings, const struct table_row *row)
{
    headings->row = row;
    headings->filled = 0;
    for (size_t i = 0; i < row->count; i++) {
        heading_simplify(row->cells[i], headings->texts[i]);
        headings->filled += *headings->texts[i] != '\0';
    }
}

unsigned headings_find(const struct headings *headings, const char *simple, unsigned after)
{
    for (unsigned i = after; *simple && i < headings->row->count; i++)
        if (strcmp(headings->texts[i], simple) == 0)
            return i + 1;
    return 0;
}

unsigned headings_find_any(const struct headings *headings, const char *const *words)
{
    unsigned column = 0;
    for (; *words && !column; words++)
        column = headings_find(headings, *words, 0);
    return column;
}

/* From 1 for the best spelling of a role; 0 for none. */
static unsigned rank_of(const char *text, size_t length, int role)
{
    for (unsigned i = 0; spellings[role][i]; i++)
        if (strncmp(text, spellings[role][i], length) == 0 && !spellings[role][i][length])
            return i + 1;
    return 0;
}

unsigned headings_find_role(const struct headings *headings, enum end_column role, unsigned after)
{
    for (unsigned i = after; i < headings->row->count; i++)
        if (*headings->texts[i] && rank_of(headings->texts[i], strlen(headings->texts[i]), role))
            return i + 1;
    return 0;
}

/* The best column so far for each role. */
struct ranking {
    unsigned *columns;
    unsigned ranks[END_COLUMNS];
};

static void offer(struct ranking *ranking, unsigned column, const char *text, size_t length)
{
    for (int role = 0; role < END_COLUMNS; role++) {
        unsigned rank = rank_of(text, length, role);
        if (rank && (!ranking->ranks[role] || rank < ranking->ranks[role])) {
            ranking->ranks[role] = rank;
            ranking->columns[role] = column;
        }
    }
}

static void offer_all(const struct headings *headings, const char *side, struct ranking *ranking)
{
    size_t side_length = strlen(side);
    for (unsigned i = 0; i < headings->row->count; i++) {
        const char *text = headings->texts[i];
        size_t length = strlen(text);
        if (!length || length < side_length)
            continue;
        size_t rest = length - side_length;
        if (strncmp(text, side, side_length) == 0)
            offer(ranking, i + 1, text + side_length, rest);
        if (side_length && strcmp(text + rest, side) == 0)
            offer(ranking, i + 1, text, rest);
    }
}

void headings_find_side(const struct headings *headings, const char *const *words,
                        unsigned columns[END_COLUMNS])
{
    memset(columns, 0, END_COLUMNS * sizeof *columns);
    struct ranking ranking = {.columns = columns};
    for (; *words; words++)
        offer_all(headings, *words, &ranking);
}
