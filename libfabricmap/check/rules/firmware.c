/* Nodes whose firmware differs from that of the others with their PSID, which names a model. */
#include "check/groups.h"

#include <fabricmap/planes.h>

#include <stdlib.h>
#include <string.h>

/* In the data of MlnxGeneralInfo. Later devices give the version again, in wider fields. */
#define NARROW_VERSION(part) FM_FIELD(41 + (part), 0, 8)
#define WIDE_VERSION(part) FM_FIELD(76 + 4 * (part), 0, 32)

enum { PSID_BYTE = 56, PSID_SIZE = 16, INFO_SIZE = 88, PARTS = 3 };

struct firmware {
    const struct fm_node *node;
    char psid[PSID_SIZE + 1];
    uint32_t version[PARTS];
};

static bool read_firmware(const struct fm_node *node, struct firmware *firmware)
{
    size_t length;
    const uint8_t *info = fm_node_attribute(node, FM_ATTR_MELLANOX_GENERAL_INFO, &length);
    if (length < INFO_SIZE)
        return false;
    *firmware = (struct firmware){.node = node};
    memcpy(firmware->psid, info + PSID_BYTE, PSID_SIZE);
    bool is_wide = fm_field_get(info, WIDE_VERSION(0)) != 0;
    for (unsigned part = 0; part < PARTS; part++)
        firmware->version[part] =
            (uint32_t)fm_field_get(info, is_wide ? WIDE_VERSION(part) : NARROW_VERSION(part));
    return *firmware->psid && (firmware->version[0] || firmware->version[1]);
}

/* The answer came by LID, so it may be the other node's. */
static bool shares_lid(const struct check *check, const struct fm_node *node)
{
    for (unsigned number = 0; number <= node->port_count; number++)
        if (fm_node_port(node, number) &&
            is_marked(check, fm_node_port(node, number), MARK_SHARED_LID))
            return true;
    return false;
}

static struct fm_label version_label(const struct firmware *firmware)
{
    const uint32_t *version = firmware->version;
    return fm_label_format("%u.%u.%04u", version[0], version[1], version[2]);
}

static int compare_models(const struct firmware *a, const struct firmware *b)
{
    int order = COMPARE(model_of(a->node), model_of(b->node));
    return order ? order : strcmp(a->psid, b->psid);
}

static int compare_versions(const struct firmware *a, const struct firmware *b)
{
    int order = 0;
    for (unsigned part = 0; !order && part < PARTS; part++)
        order = COMPARE(a->version[part], b->version[part]);
    return order;
}

static int by_model_and_version(const void *left, const void *right)
{
    const struct firmware *a = left;
    const struct firmware *b = right;
    int order = compare_models(a, b);
    order = order ? order : compare_versions(a, b);
    return order ? order : fm_name_compare(a->node->name, b->node->name);
}

static size_t with_same_version(const struct firmware *run, size_t count)
{
    size_t alike = 1;
    while (alike < count && !compare_versions(run, &run[alike]))
        alike++;
    return alike;
}

static void report_version(struct check *check, const struct firmware *odd, size_t count,
                           const struct firmware *usual, size_t usual_count)
{
    fm_findings_add(check->findings, "mixed-firmware", FM_SEVERITY_WARNING,
                    "%s of model %s %s firmware %s, and %zu %s %s: ",
                    count_label(count, is_switch(odd->node) ? "switch" : "adapter").text, odd->psid,
                    count == 1 ? "runs" : "run", version_label(odd).text, usual_count,
                    usual_count == 1 ? "runs" : "run", version_label(usual).text);
    for (size_t i = 0; i < count; i++) {
        if (i < MANY)
            fm_findings_append(check->findings, "%s%s", i ? ", " : "",
                               fm_node_label(odd[i].node).text);
        fm_findings_at_node(check->findings, odd[i].node);
    }
    if (count > MANY)
        fm_findings_append(check->findings, " and %zu more", count - MANY);
    fm_findings_advise(check->findings,
                       "Bring them to one version. New firmware runs only after a reset.");
}

/* The commonest version is the usual one; of two as common, the newer. */
static void judge_model(struct check *check, const struct firmware *run, size_t count)
{
    const struct firmware *usual = run;
    size_t usual_count = 0;
    for (size_t i = 0, alike; i < count; i += alike) {
        alike = with_same_version(&run[i], count - i);
        if (alike >= usual_count) {
            usual = &run[i];
            usual_count = alike;
        }
    }
    for (size_t i = 0, alike; i < count; i += alike) {
        alike = with_same_version(&run[i], count - i);
        if (&run[i] != usual)
            report_version(check, &run[i], alike, usual, usual_count);
    }
}

/*
 * An XDR switch counts once for each version that its chips run, and goes by their names if they
 * differ. Returns the number of versions.
 */
static size_t read_chips(struct check *check, const struct fm_node *node,
                         struct firmware versions[FM_PLANES], bool *is_whole)
{
    size_t count = 0;
    for (unsigned plane = 0; plane < FM_PLANES; plane++) {
        const struct fm_node *chip = chip_of(node, plane);
        if (!chip)
            continue;
        bool is_new = !shares_lid(unjoined(check), chip) && read_firmware(chip, &versions[count]);
        *is_whole &= is_new;
        for (size_t i = 0; is_new && i < count; i++)
            is_new = compare_versions(&versions[i], &versions[count]) != 0;
        count += is_new;
    }
    if (count == 1)
        versions->node = node;
    return count;
}

void check_firmware(struct check *check)
{
    ARRAY(struct firmware) known = {0};
    size_t unknown = 0;
    FOR_EACH_NODE (node, check->fabric) {
        struct firmware versions[FM_PLANES];
        bool is_whole = true;
        size_t count = read_chips(check, node, versions, &is_whole);
        for (size_t i = 0; i < count; i++)
            check_allocated(check, ARRAY_PUSH(known, versions[i]));
        unknown += !is_whole && !fm_node_is_aggregation(node);
    }
    ARRAY_SORT(known, by_model_and_version);
    for (size_t first = 0, end = 0; first < known.count; first = end) {
        while (end < known.count && !compare_models(&known.items[first], &known.items[end]))
            end++;
        judge_model(check, &known.items[first], end - first);
    }
    if (!known.count)
        fm_findings_add_unread(check->findings, "the firmware version of any node");
    else if (unknown)
        fm_findings_skip(check->findings, "firmware", "%s gave no version",
                         count_label(unknown, "node").text);
    free(known.items);
}
