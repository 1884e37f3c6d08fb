#include <fabricmap/report.h>

#include <private/findings_text.h>

static void append_count(struct fm_label *label, size_t count, const char *noun, const char *plural)
{
    if (count)
        *label = fm_label_format("%s%s%zu %s%s", label->text, *label->text ? ", " : "", count, noun,
                                 count == 1 ? "" : plural);
}

struct fm_label fm_report_verdict(const struct fm_findings *findings)
{
    struct fm_label verdict = {""};
    bool complete = !fm_findings_unread(findings, 0);
    append_count(&verdict, fm_findings_count(findings, FM_SEVERITY_ERROR), "error", "s");
    append_count(&verdict, fm_findings_count(findings, FM_SEVERITY_WARNING), "warning", "s");
    if (!*verdict.text)
        verdict = fm_label_format("No problems found%s", complete ? "" : " in what was read");
    append_count(&verdict, fm_findings_count(findings, FM_SEVERITY_INFO), "note", "s");
    append_count(&verdict, fm_findings_silenced(findings), "silenced", "");
    return complete ? verdict : fm_label_format("%s; the result is incomplete", verdict.text);
}

void fm_report_text(const struct fm_findings *findings, bool colour, FILE *stream)
{
    write_findings_text(findings, colour, NULL, stream);
}
