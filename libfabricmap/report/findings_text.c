/* Findings for people. Lines are folded only on a terminal, so that grep sees each one whole. */
#include <fabricmap/report.h>

#include <string.h>
#include <sys/ioctl.h>
#include <uniwidth.h>

enum {
    LISTED_UNREAD = 10,
    /* More findings than this may not fit a screen. */
    LONG_LIST = 8,
    COUNTED_CODES = 64,
    NARROWEST = 40,
};

#define RESET "\033[0m"

struct page {
    FILE *stream;
    bool colour;
    int width; /* 0 for no limit */
};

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

static int terminal_width(FILE *stream)
{
    struct winsize size;
    int descriptor = fileno(stream);
    if (descriptor < 0 || ioctl(descriptor, TIOCGWINSZ, &size) != 0 || size.ws_col < NARROWEST)
        return 0;
    return size.ws_col;
}

/* Writes the rest of a line, of which `column` columns are taken. */
static void write_folded(const struct page *page, const char *text, int column, int indent)
{
    for (bool first = true; *text; first = false) {
        size_t blanks = strspn(text, " ");
        size_t length = blanks + strcspn(text + blanks, " ");
        int columns = u8_width((const uint8_t *)text, length, "UTF-8");
        if (page->width && !first && column + columns >= page->width) {
            fprintf(page->stream, "\n%*s", indent, "");
            column = indent - (int)blanks;
            text += blanks;
            length -= blanks;
        }
        fwrite(text, 1, length, page->stream);
        column += columns;
        text += length;
    }
    fputc('\n', page->stream);
}

static const char *colour_of(enum fm_severity severity)
{
    if (severity == FM_SEVERITY_ERROR)
        return "\033[1;31m";
    return severity == FM_SEVERITY_WARNING ? "\033[1;33m" : "\033[36m";
}

/* Returns the columns that it took. */
static int write_heading(const struct page *page, const struct fm_finding *finding)
{
    fputs(page->colour ? colour_of(finding->severity) : "", page->stream);
    int columns =
        fprintf(page->stream, "%s %s", fm_severity_name(finding->severity), finding->code);
    fputs(page->colour ? RESET : "", page->stream);
    return columns;
}

static bool same_heading(const struct fm_finding *a, const struct fm_finding *b)
{
    return a->severity == b->severity && strcmp(a->code, b->code) == 0;
}

static bool share_advice(const struct fm_finding *a, const struct fm_finding *b)
{
    return a && b && same_heading(a, b) && strcmp(a->advice, b->advice) == 0;
}

/* Findings in a row that have the same advice stand together, and it is given once. */
static void write_findings(const struct page *page, const struct fm_findings *findings)
{
    const struct fm_finding *previous = NULL;
    const struct fm_finding *finding;
    for (size_t i = 0; (finding = fm_findings_get(findings, i)); i++, previous = finding) {
        if (!share_advice(previous, finding))
            fputc('\n', page->stream);
        int column = write_heading(page, finding);
        column += fprintf(page->stream, ": ");
        write_folded(page, finding->message, column, 4);
        if (*finding->advice && !share_advice(finding, fm_findings_get(findings, i + 1)))
            write_folded(page, finding->advice, fprintf(page->stream, "  "), 2);
    }
}

static void write_counts(const struct page *page, const struct fm_findings *findings)
{
    struct {
        const struct fm_finding *first;
        size_t count;
    } rows[COUNTED_CODES] = {{0}};
    const struct fm_finding *finding;
    for (size_t i = 0; (finding = fm_findings_get(findings, i)); i++) {
        size_t row = 0;
        while (row < COUNTED_CODES && rows[row].first && !same_heading(rows[row].first, finding))
            row++;
        if (row < COUNTED_CODES && !rows[row].count++)
            rows[row].first = finding;
    }
    for (size_t row = 0; row < COUNTED_CODES && rows[row].first; row++) {
        fprintf(page->stream, "%7zu  ", rows[row].count);
        write_heading(page, rows[row].first);
        fputc('\n', page->stream);
    }
}

static void write_verdict(const struct page *page, const struct fm_findings *findings)
{
    const char *tint = fm_findings_pass(findings) ? "\033[1;32m" : "\033[1m";
    fprintf(page->stream, "%s%s.%s\n", page->colour ? tint : "", fm_report_verdict(findings).text,
            page->colour ? RESET : "");
}

static void write_unread(const struct page *page, const struct fm_findings *findings)
{
    size_t count = 0;
    for (const char *line; (line = fm_findings_unread(findings, count)); count++) {
        if (!count)
            fputs("\nCould not read:\n", page->stream);
        if (count < LISTED_UNREAD)
            write_folded(page, line, fprintf(page->stream, "  "), 4);
    }
    if (count > LISTED_UNREAD)
        fprintf(page->stream, "  and %zu more, which --json lists\n", count - LISTED_UNREAD);
}

static void write_skipped(const struct page *page, const struct fm_findings *findings)
{
    const struct fm_skip *skip;
    for (size_t i = 0; (skip = fm_findings_skipped(findings, i)); i++) {
        if (!i)
            fputs("\nNot checked:\n", page->stream);
        write_folded(page, skip->reason, fprintf(page->stream, "  %s: ", skip->rule), 4);
    }
}

void fm_report_text(const struct fm_findings *findings, bool colour, FILE *stream)
{
    struct page page = {stream, colour, terminal_width(stream)};
    write_verdict(&page, findings);
    write_findings(&page, findings);
    write_unread(&page, findings);
    write_skipped(&page, findings);
    /* The top has scrolled away. */
    if (fm_findings_get(findings, LONG_LIST)) {
        fputc('\n', stream);
        write_counts(&page, findings);
        write_verdict(&page, findings);
    }
}
