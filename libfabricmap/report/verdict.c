#include <fabricmap/report.h>

#include <private/findings_text.h>
#include <private/labels.h>

static void append_count(struct fm_label *label, size_t count, const char *one, const char *several)
{
    if (count)
        label_append(label, ", ", count_label(count, one, several).text);
}

struct fm_label fm_report_verdict(const struct fm_findings *findings)
{
    struct fm_label verdict = {""};
    bool complete = !fm_findings_unread(findings, 0);
    append_count(&verdict, fm_findings_count(findings, FM_SEVERITY_ERROR), "error", "errors");
    append_count(&verdict, fm_findings_count(findings, FM_SEVERITY_WARNING), "warning", "warnings");
    if (!*verdict.text)
        verdict = fm_label_format("No problems found%s", complete ? "" : " in what was read");
    append_count(&verdict, fm_findings_count(findings, FM_SEVERITY_INFO), "note", "notes");
    append_count(&verdict, fm_findings_silenced(findings), "silenced", "silenced");
    return complete ? verdict : fm_label_format("%s; the result is incomplete", verdict.text);
}

void fm_report_text(const struct fm_findings *findings, bool colour, FILE *stream)
{
    write_findings_text(findings, colour, NULL, stream);
}
