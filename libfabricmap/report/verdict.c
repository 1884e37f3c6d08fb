#include <fabricmap/report.h>

#include <private/findings_text.h>
#include <private/labels.h>

static void append_count(struct fm_label *label, size_t count, const char *noun)
{
    if (count)
        label_append(label, ", ", count_label(count, noun).text);
}

struct fm_label fm_report_verdict(const struct fm_findings *findings)
{
    struct fm_label verdict = {""};
    bool complete = !fm_findings_unread(findings, 0);
    append_count(&verdict, fm_findings_count(findings, FM_SEVERITY_ERROR), "error");
    append_count(&verdict, fm_findings_count(findings, FM_SEVERITY_WARNING), "warning");
    if (!*verdict.text)
        verdict = fm_label_format("No problems found%s", complete ? "" : " in what was read");
    append_count(&verdict, fm_findings_count(findings, FM_SEVERITY_INFO), "note");
    if (fm_findings_silenced(findings))
        label_append(&verdict, ", ",
                     fm_label_format("%zu silenced", fm_findings_silenced(findings)).text);
    return complete ? verdict : fm_label_format("%s; the result is incomplete", verdict.text);
}

void fm_report_text(const struct fm_findings *findings, bool colour, FILE *stream)
{
    write_findings_text(findings, colour, NULL, stream);
}
