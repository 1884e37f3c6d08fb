#include "cli/address.h"

#include <string.h>

enum { DIRECTION_BIT = 0x8000, ROW_BYTES = 16 };

static void print_text(const struct cli *cli, const uint8_t *data, unsigned status)
{
    if (cli_flag(cli, "string")) {
        struct fm_label text = fm_label_format("%.*s", FM_SMP_DATA_SIZE, (const char *)data);
        puts(fm_text_clean(text.text));
    } else {
        for (size_t at = 0; at < FM_SMP_DATA_SIZE; at += 2)
            printf("%02x%02x%c", data[at], data[at + 1], (at + 2) % ROW_BYTES ? ' ' : '\n');
    }
    if (status)
        printf("SMP status: 0x%x\n", status);
}

/* data is NULL if the node refused. */
static bool print_json(struct cli *cli, const struct fm_request *request, const uint8_t *data,
                       unsigned status)
{
    if (!cli_open_json(cli))
        return false;
    char digits[2 * FM_SMP_DATA_SIZE + 1];
    for (size_t at = 0; data && at < FM_SMP_DATA_SIZE; at++)
        snprintf(digits + 2 * at, 3, "%02x", data[at]);
    cli_address_keys(cli->json, cli_shown_address(cli, &request->to));
    fm_json_integer(cli->json, "attribute", FM_ATTRIBUTE_ID(request->attribute));
    fm_json_integer(cli->json, "modifier", request->modifier);
    fm_json_integer(cli->json, "status", status);
    fm_json_text(cli->json, "data", data ? digits : NULL);
    return cli_close_json(cli, true);
}

static bool parse(struct cli *cli, struct fm_request *request)
{
    uint64_t id;
    uint64_t modifier = 0;
    if (cli->operand_count < 2)
        return cli_misuse(cli, "give a target and an attribute, as in '3 0x11'");
    if (!cli_parse_number(cli, "an attribute", cli->operands[1], 0, UINT16_MAX, &id) ||
        (cli->operands[2] &&
         !cli_parse_number(cli, "a modifier", cli->operands[2], 0, UINT32_MAX, &modifier)))
        return false;
    request->attribute = FM_ATTRIBUTE(FM_CLASS_SMP, (unsigned)id);
    request->modifier = (uint32_t)modifier;
    return cli_address(cli, cli->operands[0], FM_REACH_SMP, &request->to);
}

static int run(struct cli *cli)
{
    struct fm_request request = {.size = sizeof request};
    if (!parse(cli, &request))
        return cli_fail(cli);
    const struct fm_reply *reply = fm_query(cli->context, &request, &cli->error);
    if (!reply && cli->error.kind != FM_ERROR_REFUSED)
        return cli_fail_at_target(cli);
    /* Whoever names a file of keys has not asked to see one. */
    uint8_t data[FM_SMP_DATA_SIZE] = {0};
    if (reply)
        memcpy(data, reply->data, sizeof data);
    if (request.attribute == FM_ATTR_PORT_INFO && cli_value(cli, "m-key-file"))
        fm_field_set(data, FM_PORT_INFO_M_KEY, 0);
    /* To this command a refusal is an answer, and its status is what there is to show. */
    unsigned status = reply ? 0 : cli->error.mad_status;
    if (!reply)
        cli_warn(cli, "%s", cli_error_text(cli));
    if (cli_flag(cli, "json"))
        return print_json(cli, &request, reply ? data : NULL, status) ? EXIT_OK : cli_fail(cli);
    print_text(cli, data,
               status | (cli_shown_address(cli, &request.to)->directed ? DIRECTION_BIT : 0));
    return EXIT_OK;
}

const struct command smpdump_command = {
    .name = "smpdump",
    .summary = "Show the bytes of any subnet management attribute",
    .operands = "TARGET ATTRIBUTE [MODIFIER]",
    .max_operands = 3,
    .examples = "fabricmap smpdump leaf01 0x15 2\n"
                "fabricmap smpdump -s -D 0,1 0x10",
    .options =
        (const struct cli_option[]){
            {"string", 's', NULL, "show the bytes as text"},
            {OPTION_LID},
            {OPTION_DIRECT},
            {0},
        },
    .shared = OPTIONS_PORT | OPTIONS_NAME_MAP | OPTIONS_JSON,
    .classic = true,
    .run = run,
};
