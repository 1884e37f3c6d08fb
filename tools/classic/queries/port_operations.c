#include "classic/queries/port_operations.h"

#include "classic/queries/port_guard.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define FIELD(byte, skip, bits) ((enum fm_field)FM_FIELD(byte, skip, bits))
#define M_KEY_LEASE FIELD(26, 0, 16)
#define M_KEY_PROTECTION FIELD(34, 0, 2)
#define NEIGHBOR_MTU FIELD(36, 0, 4)

enum { WIDEST_WIDTHS = 31, ALL_WIDTHS = 255 };

/* One of these at a time. */
static const struct action {
    const char *word;
    struct fm_port_setting setting;
} actions[] = {
    {"query", {0}},
    {"enable", {FM_PORT_INFO_PHYSICAL_STATE, FM_PHYSICAL_POLLING}},
    {"on", {FM_PORT_INFO_PHYSICAL_STATE, FM_PHYSICAL_POLLING}},
    {"reset", {FM_PORT_INFO_PHYSICAL_STATE, FM_PHYSICAL_POLLING}},
    {"disable", {FM_PORT_INFO_PHYSICAL_STATE, FM_PHYSICAL_DISABLED}},
    {"off", {FM_PORT_INFO_PHYSICAL_STATE, FM_PHYSICAL_DISABLED}},
    {"down", {FM_PORT_INFO_STATE, FM_PORT_DOWN}},
    {"arm", {FM_PORT_INFO_STATE, FM_PORT_ARMED}},
    {"active", {FM_PORT_INFO_STATE, FM_PORT_ACTIVE}},
    {0},
};

/* Each is followed by a value. */
static const struct parameter {
    const char *word;
    enum fm_field field;
    uint64_t min, max;
} parameters[] = {
    {"speed", FM_PORT_INFO_SPEED_ENABLED, 0, 15},
    {"espeed", FM_PORT_INFO_EXT_SPEED_ENABLED, 0, 31},
    {"espeed2", FM_PORT_INFO_EXT2_SPEED_ENABLED, 0, 7},
    {"fdr10", FM_MELLANOX_FDR10_ENABLED, 0, 1},
    {"width", FM_PORT_INFO_WIDTH_ENABLED, 0, ALL_WIDTHS},
    {"vls", FM_PORT_INFO_OPERATIONAL_VLS, 1, 5},
    {"mtu", NEIGHBOR_MTU, 1, 5},
    {"lid", FM_PORT_INFO_LID, 1, FM_MAX_UNICAST_LID},
    {"smlid", FM_PORT_INFO_SM_LID, 1, FM_MAX_UNICAST_LID},
    {"lmc", FM_PORT_INFO_LMC, 0, 7},
    {"mkey", FM_PORT_INFO_M_KEY, 0, UINT64_MAX},
    {"mkeylease", M_KEY_LEASE, 0, UINT16_MAX},
    {"mkeyprot", M_KEY_PROTECTION, 0, 3},
    {0},
};

static void add_setting(struct port_changes *changes, struct fm_port_setting setting)
{
    size_t at = 0;
    while (at < changes->count && changes->settings[at].field != setting.field)
        at++;
    changes->settings[at] = setting;
    changes->count += at == changes->count;
}

static bool parse_value(struct cli *cli, const struct parameter *parameter, const char *text,
                        uint64_t *value)
{
    if (!text)
        return fm_fail(&cli->error, FM_ERROR_INPUT, "%s needs a value after it", parameter->word);
    if (parameter->field == FM_PORT_INFO_M_KEY) {
        text = isdigit((unsigned char)*text) ? text : getpass("new M_Key: ");
        return (text && fm_number_parse(text, 0, 0, UINT64_MAX, value)) ||
               fm_fail(&cli->error, FM_ERROR_INPUT, "the new M_Key is not a 64-bit number");
    }
    bool is_width = parameter->field == FM_PORT_INFO_WIDTH_ENABLED;
    if (fm_number_parse(text, 0, parameter->min, parameter->max, value) &&
        (!is_width || *value <= WIDEST_WIDTHS || *value == ALL_WIDTHS))
        return true;
    if (is_width)
        return fm_fail(
            &cli->error, FM_ERROR_INPUT,
            "'%s' is not a width: add up 1 (1x), 2 (4x), 4 (8x), 8 (12x) and 16 (2x), or "
            "give 255 for all",
            text);
    return fm_fail(&cli->error, FM_ERROR_INPUT,
                   "'%s' is not a value for %s: give a number from %" PRIu64 " to %" PRIu64, text,
                   parameter->word, parameter->min, parameter->max);
}

static bool add_parameter(struct cli *cli, char **words, struct port_changes *changes)
{
    const struct parameter *parameter = parameters;
    while (parameter->word && strcmp(parameter->word, words[0]) != 0)
        parameter++;
    if (!parameter->word)
        return fm_fail(&cli->error, FM_ERROR_INPUT, "'%s' is not an operation; --help lists them",
                       words[0]);
    uint64_t value = 0;
    if (!parse_value(cli, parameter, words[1], &value))
        return false;
    if (parameter->field == FM_MELLANOX_FDR10_ENABLED)
        changes->fdr10 = (int)value;
    else
        add_setting(changes, (struct fm_port_setting){parameter->field, value});
    changes->touches_m_key |= strncmp(parameter->word, "mkey", 4) == 0;
    return true;
}

bool port_changes_parse(struct cli *cli, char **words, struct port_changes *changes)
{
    *changes = (struct port_changes){.fdr10 = FM_UNKNOWN};
    const struct action *chosen = NULL;
    for (; *words; words++) {
        const struct action *action = actions;
        while (action->word && strcmp(action->word, *words) != 0)
            action++;
        if (action->word && chosen)
            return fm_fail(&cli->error, FM_ERROR_INPUT, "give %s or %s, not both", chosen->word,
                           action->word);
        if (action->word)
            chosen = action;
        else if (!add_parameter(cli, words++, changes))
            return false;
    }
    if (chosen && chosen->setting.field) {
        add_setting(changes, chosen->setting);
        changes->only_if_disabled = strcmp(chosen->word, "on") == 0;
        changes->disables = chosen->setting.field == FM_PORT_INFO_PHYSICAL_STATE &&
                            chosen->setting.value == FM_PHYSICAL_DISABLED;
    }
    return true;
}

bool port_changes_check(struct cli *cli, const struct port_changes *changes,
                        const struct fm_port_status *status)
{
    if (changes->touches_m_key && status->port && is_switch(status))
        return fm_fail(&cli->error, FM_ERROR_INPUT, "a switch has its M_Key on port 0 only");
    return !changes->disables || cli_flag(cli, "force") || port_may_be_disabled(cli, status);
}
