#include <fabricmap/report.h>

enum { LISTED_UNREAD = 10 };

#define RESET "\033[0m"

static void append_count(struct fm_label *label, size_t count, const char *noun)
{
    if (count)
        *label = fm_label_format("%s%s%zu %s%s", label->text, *label->text ? ", " : "", count, noun,
                                 count == 1 ? "" : "s");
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
    return complete ? verdict : fm_label_format("%s; the result is incomplete", verdict.text);
}

static const char *colour_of(enum fm_severity severity)
{
    if (severity == FM_SEVERITY_ERROR)
        return "\033[1;31m";
    return severity == FM_SEVERITY_WARNING ? "\033[1;33m" : "\033[36m";
}

static void write_finding(const struct fm_finding *finding, bool colour, FILE *stream)
{
    fprintf(stream, "\n%s%s %s%s: %s\n", colour ? colour_of(finding->severity) : "",
            fm_severity_name(finding->severity), finding->code, colour ? RESET : "",
            finding->message);
    if (*finding->advice)
        fprintf(stream, "  %s\n", finding->advice);
}

static void write_unread(const struct fm_findings *findings, FILE *stream)
{
    size_t count = 0;
    for (const char *line; (line = fm_findings_unread(findings, count)); count++)
        if (count < LISTED_UNREAD)
            fprintf(stream, "%s  %s\n", count ? "" : "\nCould not read:\n", line);
    if (count > LISTED_UNREAD)
        fprintf(stream, "  and %zu more, which --json lists\n", count - LISTED_UNREAD);
}

void fm_report_text(const struct fm_findings *findings, bool colour, FILE *stream)
{
    const char *tint = fm_findings_pass(findings) ? "\033[1;32m" : "\033[1m";
    fprintf(stream, "%s%s.%s\n", colour ? tint : "", fm_report_verdict(findings).text,
            colour ? RESET : "");
    const struct fm_finding *finding;
    for (size_t i = 0; (finding = fm_findings_get(findings, i)); i++)
        write_finding(finding, colour, stream);
    write_unread(findings, stream);
    const struct fm_skip *skip;
    for (size_t i = 0; (skip = fm_findings_skipped(findings, i)); i++)
        fprintf(stream, "%s  %s: %s\n", i ? "" : "\nNot checked:\n", skip->rule, skip->reason);
}
