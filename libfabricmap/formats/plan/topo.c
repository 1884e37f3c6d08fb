/*
 * Plans in the .topo form of ibdiagnet and ibdm. "TYPE NAME" starts a system, and each line like
 * "P1 -4x-25G-> TYPE NAME U1/P1" below it is one of its cables.
 */
#include "formats/plan/readers.h"

#include "formats/cursor.h"
#include "formats/plan/port_text.h"
#include "formats/plan/values.h"

#include <private/remedy.h>
#include <string.h>

#define EXAMPLE "P1 -4x-25G-> HCA_1 node01 U1/P1"

struct reader {
    struct fm_plan *plan;
    struct input *input;
    const struct plan_source *source;
    const char *labels;
    struct fm_error *error;
    const char *type, *name; /* of the system whose cables follow */
};

#define FAIL(reader, ...)                                                                          \
    fm_fail_at((reader)->error, (reader)->input->name, (reader)->input->line, __VA_ARGS__)

/* One word comes before the arrow; in ibnetdiscover's progress lines there are more. */
bool plan_topo_recognise(const struct input *input)
{
    for (const char *line = input->bytes; *line; line += strcspn(line, "\r\n")) {
        line += strspn(line, " \t\r\n");
        const char *arrow = line + strcspn(line, " \t\r\n-#,;\"");
        arrow += strspn(arrow, " \t");
        size_t length = strcspn(arrow, " \t\r\n>");
        if (arrow > line && *arrow == '-' && arrow[length] == '>' && arrow[length - 1] == '-')
            return true;
    }
    return false;
}

static bool parse_end(struct reader *reader, const char *type, const char *name, const char *port,
                      struct plan_end *end, struct fm_label *port_text)
{
    *end = (struct plan_end){.node = name};
    if (strncasecmp(type, "HCA", 3) == 0)
        end->type = FM_NODE_ADAPTER;
    if (!plan_port_read(port, reader->labels, end, port_text))
        return FAIL(reader, "'%s' is not a port of '%s'; write it like P1, U1/P1 or L16/U2/P20",
                    port, name);
    /* Unlike in a table, the P2 of a host is the second port of its first adapter. */
    if (!end->device && !end->chip && !end->is_open)
        end->chip = 1;
    return true;
}

static bool parse_rate_part(const char *part, struct fm_rate *rate)
{
    static const char *const lane_speeds[] = {
        [FM_SPEED_SDR] = "2.5G", [FM_SPEED_DDR] = "5G",   [FM_SPEED_QDR] = "10G",
        [FM_SPEED_FDR] = "14G",  [FM_SPEED_EDR] = "25G",  [FM_SPEED_HDR] = "50G",
        [FM_SPEED_NDR] = "100G", [FM_SPEED_XDR] = "200G", [FM_SPEED_FDR10] = "FDR10G",
    };
    struct fm_rate parsed = {0};
    for (size_t speed = FM_SPEED_SDR; speed < COUNT_OF(lane_speeds); speed++)
        if (strcasecmp(part, lane_speeds[speed]) == 0)
            parsed.speed = (uint8_t)speed;
    if (!parsed.speed && !fm_rate_parse(part, &parsed))
        return false;
    rate->lanes = parsed.lanes ? parsed.lanes : rate->lanes;
    rate->speed = parsed.speed ? parsed.speed : rate->speed;
    return true;
}

/* Takes the "4x-25G" of an arrow. */
static bool parse_rate(struct reader *reader, char *text, struct fm_rate *rate)
{
    for (const char *part; (part = strsep(&text, "- \t"));)
        if (*part && !parse_rate_part(part, rate))
            return FAIL(reader, "'%s' is neither a width like 4x nor a lane's speed like 25G",
                        part);
    return true;
}

static bool read_cable(struct reader *reader, char *line, char *arrow)
{
    if (!reader->name)
        return FAIL(reader, "this cable belongs to no system; put a line 'TYPE NAME' above it");
    char *far = arrow + strlen("->");
    *arrow = '\0';
    /* The port may have a dash of its own, as in HCA-1/P1. */
    char *rate = line + adapter_device_length(line);
    rate += strcspn(rate, " \t-");
    if (*rate)
        *rate++ = '\0';
    const char *type = take_word(&far);
    const char *name = take_word(&far);
    char *port = take_word(&far);
    if (!*line || !port || take_word(&far))
        return FAIL(reader, "a cable should look like: " EXAMPLE);
    struct plan_cable cable = {.source = reader->source, .row = reader->input->line};
    struct fm_label ports[2];
    return parse_end(reader, reader->type, reader->name, line, &cable.ends[0], &ports[0]) &&
           parse_end(reader, type, name, port, &cable.ends[1], &ports[1]) &&
           parse_rate(reader, rate, &cable.rate.rate) &&
           plan_add_cable(reader->plan, cable, reader->error);
}

static bool read_line(struct reader *reader, char *line)
{
    line[strcspn(line, "#")] = '\0';
    line = text_trim(line);
    struct fm_error cause;
    if (!plan_text_check(line, &cause))
        return FAIL(reader, "%s", cause.message) ||
               error_set_remedy(reader->error, REMEDY_ENCODING);
    char *arrow = strstr(line, "->");
    if (arrow || !*line)
        return !arrow || read_cable(reader, line, arrow);
    reader->type = take_word(&line);
    reader->name = take_word(&line);
    return (reader->name && *reader->name != '-' &&
            (take_text(&line, "CFG") || !take_word(&line))) ||
           FAIL(reader, "expected a system, as 'TYPE NAME', or a cable, as '" EXAMPLE "'");
}

bool plan_topo_read(struct fm_plan *plan, struct input *input, const char *labels,
                    struct fm_error *error)
{
    struct reader reader = {plan, input, plan_add_source(plan, input->name, NULL, error), labels,
                            .error = error};
    bool ok = reader.source != NULL;
    for (char *line; ok && (line = input_next_line(input));)
        ok = read_line(&reader, line);
    return ok;
}
