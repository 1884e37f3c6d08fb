/* Actions on a whole device, and on the clock of all. A bad setting changes nothing. */
#include "native/sim/devices.h"

#include <string.h>

enum { COLDEST = -50, HOTTEST = 150, YEAR_S = 365 * 24 * 3600 };

static bool read_lacks(struct sim *sim, const char *list, struct device *device)
{
    static const struct {
        const char *name;
        unsigned features;
    } lacks[] = {{"nothing", 0},
                 {"everything", HAS_EVERYTHING},
                 {"general-info", HAS_GENERAL_INFO},
                 {"registers", HAS_REGISTERS},
                 {"chassis", HAS_CHASSIS},
                 {"microwatts", HAS_MICROWATTS},
                 {"ib-numbers", HAS_IB_NUMBERS},
                 {"wide-counters", HAS_WIDE_COUNTERS},
                 {"fec-counters", HAS_FEC_COUNTERS}};
    const size_t known = sizeof lacks / sizeof *lacks;
    device->features = hw_features(hw_model(device->device_id));
    struct fm_label words = fm_label_format("%s", list);
    for (char *rest = words.text, *word; (word = strsep(&rest, ","));) {
        size_t i = 0;
        while (i < known && strcmp(lacks[i].name, word) != 0)
            i++;
        if (i == known)
            return cli_misuse(sim->cli,
                              "a device cannot lack '%s': give nothing, everything, general-info, "
                              "registers, chassis, microwatts, ib-numbers, wide-counters or "
                              "fec-counters",
                              word);
        device->features &= ~lacks[i].features;
    }
    return true;
}

static bool read_supply(struct sim *sim, char *const *settings, const char *key, uint8_t *supply)
{
    static const char *const states[] = {
        [SUPPLY_GOOD] = "normal", [SUPPLY_DEAD] = "dead", [SUPPLY_ABSENT] = "absent"};
    const char *text = sim_setting(settings, key);
    for (uint8_t state = 0; text && state <= SUPPLY_ABSENT; state++) {
        if (strcmp(text, states[state]) == 0) {
            *supply = state;
            return true;
        }
    }
    return !text || cli_misuse(sim->cli, "%s takes normal, dead or absent, not '%s'", key, text);
}

static bool read_chassis(struct sim *sim, char *const *settings, struct device *device)
{
    for (unsigned fan = 1; fan <= MOST_FANS; fan++)
        if (!sim_level_setting(sim, settings, fm_label_format("fan%u", fan).text, 0, UINT16_MAX,
                               &device->fan_rpm[fan]))
            return false;
    return read_supply(sim, settings, "psu1", &device->supplies[0]) &&
           read_supply(sim, settings, "psu2", &device->supplies[1]);
}

static struct fm_label keys_for(const struct model *model)
{
    struct fm_label keys = fm_label_format("firmware, psid, serial, uptime, temperature, lacks, "
                                           "vs-key%s",
                                           model->fans ? ", psu1, psu2" : "");
    for (unsigned fan = 1; fan <= model->fans; fan++)
        keys = fm_label_format("%s, fan%u", keys.text, fan);
    return keys;
}

bool sim_set_device(struct sim *sim, char *const *operands, int count)
{
    (void)count;
    static const uint32_t largest[] = {UINT16_MAX, UINT16_MAX, UINT16_MAX};
    const struct fm_node *node = sim_find_node(sim, *operands++);
    if (!node)
        return false;
    struct device device = *sim_device(node);
    if (!device.device_id)
        return fm_fail(sim->error, FM_ERROR_INPUT,
                       "%s is no device that the simulator knows; give it the vendid and devid of "
                       "one in the file",
                       node->name);
    const char *lacks = sim_setting(operands, "lacks");
    const char *key = sim_setting(operands, "vs-key");
    double uptime = NORMAL;
    if (!sim_check_keys(sim, operands, keys_for(hw_model(device.device_id)).text) ||
        !sim_version_setting(sim, operands, largest, device.firmware) ||
        !sim_text_setting(sim, operands, "psid", device.psid) ||
        !sim_text_setting(sim, operands, "serial", device.serial) ||
        !sim_level_setting(sim, operands, "uptime", 0, INT32_MAX, &uptime) ||
        !sim_level_setting(sim, operands, "temperature", COLDEST, HOTTEST, &device.temperature) ||
        !read_chassis(sim, operands, &device) || (lacks && !read_lacks(sim, lacks, &device)) ||
        (key && !cli_parse_number(sim->cli, "a key", key, 0, UINT64_MAX, &device.vendor_key)))
        return false;
    if (!isnan(uptime))
        device.booted_at = hw_now() - uptime;
    *sim_device(node) = device;
    return true;
}

bool sim_pass_time(struct sim *sim, char *const *operands, int count)
{
    (void)count;
    uint64_t seconds = 0;
    bool ok = cli_parse_number(sim->cli, "a number of seconds", operands[0], 0, YEAR_S, &seconds);
    hardware->skipped_s += (double)seconds;
    return ok;
}
