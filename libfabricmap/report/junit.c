#include <fabricmap/junit.h>

/* Findings hold only printable UTF-8, so these four characters are all that XML minds. */
static void put_escaped(FILE *stream, const char *text)
{
    static const char *const entities[] = {
        ['"'] = "&quot;", ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;"};
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at <= '>' && entities[*at])
            fputs(entities[*at], stream);
        else
            fputc(*at, stream);
    }
}

static void put_attribute(FILE *stream, const char *name, const char *value)
{
    fprintf(stream, " %s=\"", name);
    put_escaped(stream, value);
    fputc('"', stream);
}

static void put_line(FILE *stream, const char *text)
{
    put_escaped(stream, text);
    fputc('\n', stream);
}

static void open_test(FILE *stream, const char *title, const char *name)
{
    fputs("<testcase", stream);
    put_attribute(stream, "classname", title);
    put_attribute(stream, "name", name);
    fputc('>', stream);
}

static struct fm_label place_label(const struct fm_place *place)
{
    return place->port < 0 ? fm_label_format("%s", place->label)
                           : fm_label_format("%s port %d", place->label, place->port);
}

/* CI systems follow a test by its name, so it leaves out the message, whose numbers change. */
static struct fm_label test_name(const struct fm_finding *finding)
{
    const struct fm_place *first = finding->places;
    if (!first)
        return fm_label_format("%s", finding->code);
    if (!first->next)
        return fm_label_format("%s: %s", finding->code, place_label(first).text);
    return fm_label_format("%s: %s, %s%s", finding->code, place_label(first).text,
                           place_label(first->next).text, first->next->next ? ", ..." : "");
}

static void put_finding(FILE *stream, const char *title, const struct fm_finding *finding)
{
    bool fails = finding->severity >= FM_SEVERITY_WARNING;
    const char *element = fails ? "failure" : "system-out";
    open_test(stream, title, test_name(finding).text);
    fprintf(stream, "<%s", element);
    if (fails) {
        put_attribute(stream, "type", fm_severity_name(finding->severity));
        put_attribute(stream, "message", finding->message);
    }
    fputc('>', stream);
    put_line(stream, finding->message);
    if (*finding->advice)
        put_line(stream, finding->advice);
    fprintf(stream, "</%s></testcase>\n", element);
}

static void put_completeness(FILE *stream, const char *title, const struct fm_findings *findings)
{
    open_test(stream, title, "complete");
    if (fm_findings_unread(findings, 0)) {
        fputs("<error type=\"incomplete\" "
              "message=\"The result is incomplete: something could not be read\">",
              stream);
        const char *unread;
        for (size_t i = 0; (unread = fm_findings_unread(findings, i)); i++)
            put_line(stream, unread);
        fputs("</error>", stream);
    }
    fputs("</testcase>\n", stream);
}

static void open_suite(FILE *stream, const char *title, const struct fm_findings *findings)
{
    size_t found = 0;
    size_t failures = 0;
    size_t skipped = 0;
    for (const struct fm_finding *finding; (finding = fm_findings_get(findings, found)); found++)
        failures += finding->severity >= FM_SEVERITY_WARNING;
    while (fm_findings_skipped(findings, skipped))
        skipped++;
    fputs("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<testsuites>\n<testsuite", stream);
    put_attribute(stream, "name", title);
    fprintf(stream, " tests=\"%zu\" failures=\"%zu\" errors=\"%d\" skipped=\"%zu\">\n",
            1 + found + skipped, failures, fm_findings_unread(findings, 0) != NULL, skipped);
}

bool fm_report_junit(const struct fm_findings *findings, const char *title, FILE *stream,
                     struct fm_error *error)
{
    (void)error;
    struct fm_label clean = fm_label_format("%s", title);
    title = fm_text_clean(clean.text);
    open_suite(stream, title, findings);
    put_completeness(stream, title, findings);
    const struct fm_finding *finding;
    for (size_t i = 0; (finding = fm_findings_get(findings, i)); i++)
        put_finding(stream, title, finding);
    const struct fm_skip *skip;
    for (size_t i = 0; (skip = fm_findings_skipped(findings, i)); i++) {
        open_test(stream, title, skip->rule);
        fputs("<skipped", stream);
        put_attribute(stream, "message", skip->reason);
        fputs("/></testcase>\n", stream);
    }
    fputs("</testsuite>\n</testsuites>\n", stream);
    return true;
}
