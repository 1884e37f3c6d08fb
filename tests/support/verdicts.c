#include "support/verdicts.h"

#include "model/build.h"

void plant_field(struct fm_fabric *fabric, const struct fm_port *port, enum fm_attribute attribute,
                 unsigned field, uint64_t value)
{
    uint8_t bytes[FM_PMA_DATA_SIZE] = {0};
    size_t length;
    const uint8_t *present = fm_port_attribute(port, attribute, &length);
    if (present)
        memcpy(bytes, present, length);
    fm_field_set(bytes, field, value);
    bool is_smp = FM_ATTRIBUTE_CLASS(attribute) == FM_CLASS_SMP;
    assert_true(
        port_store(fabric, port, attribute, bytes, is_smp ? FM_SMP_DATA_SIZE : sizeof bytes));
}

const char *verdict_of(const struct fm_fabric *fabric, const struct fm_check_options *options)
{
    static char text[8192];
    struct fm_error error;
    struct fm_findings *findings = fm_check(fabric, options, &error);
    if (!findings)
        fail_msg("%s", error.message);
    *text = '\0';
    FILE *stream = fmemopen(text, sizeof text, "w");
    const struct fm_finding *finding;
    for (size_t i = 0; (finding = fm_findings_get(findings, i)); i++)
        fprintf(stream, "%s %s: %s\n", fm_severity_name(finding->severity), finding->code,
                finding->message);
    for (size_t i = 0; fm_findings_unread(findings, i); i++)
        fprintf(stream, "unread: %s\n", fm_findings_unread(findings, i));
    for (size_t i = 0; fm_findings_skipped(findings, i); i++)
        fprintf(stream, "skipped: %s\n", fm_findings_skipped(findings, i)->reason);
    fclose(stream);
    fm_findings_free(findings);
    return text;
}
