#include "formats/linkinfo/row.h"

#include "base/input.h"
#include "formats/cursor.h"
#include "formats/lane_rate.h"

#include <ctype.h>
#include <string.h>

static bool take_guid(char **at, uint64_t *guid)
{
    return take_between(at, "0x", 16, UINT64_MAX, guid, "");
}

/* Old versions wrote no colon after "Switch". */
bool linkinfo_heading_parse(char *line, struct linkinfo_heading *heading)
{
    *heading = (struct linkinfo_heading){0};
    char *end = strrchr(line, ':');
    if (!end || *skip_blanks(end + 1))
        return false;
    if (take_text(&line, "CA:")) {
        heading->type = FM_NODE_ADAPTER;
    } else if (take_text(&line, "Router:")) {
        heading->type = FM_NODE_ROUTER;
    } else if (take_text(&line, "Switch")) {
        bool has_colon = take_text(&line, ":");
        if (take_guid(&line, &heading->guid) || has_colon)
            heading->type = FM_NODE_SWITCH;
    }
    if (!heading->type || line > end)
        return false;
    *end = '\0';
    heading->name = skip_blanks(line);
    return true;
}

/* Quotes inside a name are not escaped, so it runs to the last one. */
static const char *take_name(char **at)
{
    char *end = take_text(at, "\"") ? strrchr(*at, '"') : NULL;
    if (!end)
        return NULL;
    const char *name = skip_blanks(*at);
    *end = '\0';
    *at = end + 1;
    return name;
}

/* "7 12[ 3]": the LID, the port, and its number on a chassis if it has one. */
static bool take_place(char **at, struct linkinfo_end *end)
{
    uint64_t lid, number, outer;
    if (!take_number(at, 10, UINT16_MAX, &lid) ||
        !take_between(at, "", 10, FM_MAX_PORT, &number, "["))
        return false;
    take_number(at, 10, UINT64_MAX, &outer);
    end->lid = (int32_t)lid;
    end->number = (unsigned)number;
    return number && take_text(at, "]");
}

static bool parse_near_end(char *at, struct linkinfo_end *end)
{
    end->has_guid = take_guid(&at, &end->guid);
    if (end->has_guid && *skip_blanks(at) == '"' && !(end->name = take_name(&at)))
        return false;
    return take_place(&at, end) && !*skip_blanks(at);
}

/* A port without a far end has '[  ] "" ( )' there, or '"Port not available"'. */
static bool parse_far_end(char *at, struct linkinfo_end *end)
{
    if (take_text(&at, "\"Port not available\""))
        return true;
    if (take_text(&at, "["))
        return take_text(&at, "]") && take_text(&at, "\"\"");
    end->has_guid = take_guid(&at, &end->guid);
    return take_place(&at, end) && (end->name = take_name(&at));
}

static unsigned index_of(const char *word, const char *const *names, unsigned last)
{
    for (unsigned i = 1; i <= last; i++)
        if (strcasecmp(word, names[i]) == 0)
            return i;
    return 0;
}

/* "4X 53.125 Gbps Active/ LinkUp)", in libibmad's words. */
static bool parse_state(char *at, struct linkinfo_row *row)
{
    static const char *const states[] = {"", "Down", "Initialize", "Armed", "Active"};
    static const char *const physical_states[] = {"",
                                                  "Sleep",
                                                  "Polling",
                                                  "Disabled",
                                                  "PortConfigurationTraining",
                                                  "LinkUp",
                                                  "LinkErrorRecovery",
                                                  "PhyTest"};
    char *slash = strchr(at, '/');
    char *end = slash ? strchr(slash, ')') : NULL;
    if (!end)
        return false;
    *slash = *end = '\0';
    row->physical_state = index_of(text_trim(slash + 1), physical_states, FM_PHYSICAL_TEST);
    at = text_trim(at);
    char *state = strchr(at, '\0');
    while (state > at && isalpha((unsigned char)state[-1]))
        state--;
    row->state = index_of(state, states, FM_PORT_ACTIVE);
    uint64_t code;
    if (!take_between(&at, "undefined (", 10, UINT8_MAX, &code, ")"))
        row->rate.lanes = take_width(&at);
    row->rate.speed = (uint8_t)take_lane_speed(&at);
    return true;
}

/* By its start, since the rest may be lost. */
static bool starts_row(char *at)
{
    struct linkinfo_end end;
    bool has_guid = take_guid(&at, &end.guid);
    return (has_guid && *skip_blanks(at) == '"' && strstr(at, "==(")) || take_place(&at, &end);
}

enum line_match linkinfo_row_parse(char *line, struct linkinfo_row *row)
{
    *row = (struct linkinfo_row){0};
    char *state = strstr(line, "==(");
    if (!starts_row(line))
        return state && isdigit((unsigned char)*line) ? LINE_DAMAGED : LINE_OTHER;
    char *far = state ? strstr(state, "==>") : NULL;
    if (!far)
        return LINE_DAMAGED;
    *state = *far = '\0';
    return parse_near_end(line, &row->near) && parse_state(state + strlen("==("), row) &&
                   parse_far_end(far + strlen("==>"), &row->far)
               ? LINE_READ
               : LINE_DAMAGED;
}
