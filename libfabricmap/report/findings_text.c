/* Lines are wrapped only on a terminal, so that grep sees each one whole. */
#include <private/findings_text.h>

#include <string.h>
#include <sys/ioctl.h>
#include <uniwidth.h>

enum {
    LISTED_UNREAD = 10,
    /* More findings than this may not fit a screen. */
    LONG_LIST = 8,
    SHOWN_OF_MANY = 4,
    LISTED_COLUMNS = 160,
    COUNTED_KINDS = 128,
    NARROWEST = 40,
};

#define RESET "\033[0m"

/* The findings with one severity and code. */
struct kind {
    const struct fm_finding *first;
    size_t count;
};

struct page {
    const struct fm_findings *findings;
    struct kind kinds[COUNTED_KINDS]; /* any further ones are neither counted nor folded */
    const char *unfolder;
    FILE *stream;
    bool colour;
    int width; /* 0 for no limit */
};

static int terminal_width(FILE *stream)
{
    struct winsize size;
    int descriptor = fileno(stream);
    if (descriptor < 0 || ioctl(descriptor, TIOCGWINSZ, &size) != 0 || size.ws_col < NARROWEST)
        return 0;
    return size.ws_col;
}

/* Writes the rest of a line, of which `column` columns are taken. */
static void write_wrapped(const struct page *page, const char *text, int column, int indent)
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

/* Its place in the page's kinds, or else the first free one, or else COUNTED_KINDS. */
static size_t kind_of(const struct page *page, const struct fm_finding *finding)
{
    size_t kind = 0;
    while (kind < COUNTED_KINDS && page->kinds[kind].first &&
           !same_heading(page->kinds[kind].first, finding))
        kind++;
    return kind;
}

static void count_kinds(struct page *page)
{
    const struct fm_finding *finding;
    for (size_t i = 0; (finding = fm_findings_get(page->findings, i)); i++) {
        size_t kind = kind_of(page, finding);
        if (kind < COUNTED_KINDS && !page->kinds[kind].count++)
            page->kinds[kind].first = finding;
    }
}

/* NULL if the finding is printed by itself. */
static const struct kind *folded_kind(const struct page *page, const struct fm_finding *finding)
{
    size_t kind = kind_of(page, finding);
    bool folds = page->unfolder && kind < COUNTED_KINDS && page->kinds[kind].count > LONG_LIST;
    return folds ? &page->kinds[kind] : NULL;
}

static void write_message(const struct page *page, const struct fm_finding *finding)
{
    int column = write_heading(page, finding);
    column += fprintf(page->stream, ": ");
    write_wrapped(page, finding->message, column, 4);
}

static void write_advice(const struct page *page, const struct fm_finding *finding)
{
    if (*finding->advice)
        write_wrapped(page, finding->advice, fprintf(page->stream, "  "), 2);
}

/* The nodes where the findings that are not printed begin, as many as fit two lines. */
struct node_list {
    struct fm_label text;
    const char *last;
    bool is_cut;
};

static void list_node(struct node_list *list, const struct fm_place *place)
{
    if (!place || (list->last && strcmp(list->last, place->label) == 0))
        return;
    list->is_cut |= strlen(list->text.text) + strlen(place->label) > LISTED_COLUMNS;
    if (!list->is_cut)
        list->text =
            fm_label_format("%s%s%s", list->text.text, list->last ? ", " : ", at ", place->label);
    list->last = place->label;
}

/* The first few in full, since rules put the worst first, and then where the others are. */
static void write_block(const struct page *page, const struct kind *kind, size_t start)
{
    struct node_list others = {0};
    const struct fm_finding *shown = NULL;
    fputc('\n', page->stream);
    for (size_t i = start, seen = 0; seen < kind->count; i++) {
        const struct fm_finding *finding = fm_findings_get(page->findings, i);
        if (!same_heading(finding, kind->first))
            continue;
        if (seen++ >= SHOWN_OF_MANY) {
            list_node(&others, finding->places);
            continue;
        }
        if (shown && !share_advice(shown, finding))
            write_advice(page, shown);
        write_message(page, finding);
        shown = finding;
    }
    struct fm_label more = fm_label_format(
        "... and %zu more%s%s (%s lists them)", kind->count - SHOWN_OF_MANY, others.text.text,
        others.is_cut && *others.text.text ? " and others" : "", page->unfolder);
    write_wrapped(page, more.text, fprintf(page->stream, "  "), 4);
    if (shown)
        write_advice(page, shown);
}

/* Findings in a row that have the same advice stand together, and it is given once. */
static void write_findings(const struct page *page)
{
    const struct fm_finding *previous = NULL;
    const struct fm_finding *finding;
    for (size_t i = 0; (finding = fm_findings_get(page->findings, i)); i++, previous = finding) {
        const struct kind *kind = folded_kind(page, finding);
        if (kind && kind->first == finding)
            write_block(page, kind, i);
        if (kind)
            continue;
        if (!share_advice(previous, finding))
            fputc('\n', page->stream);
        write_message(page, finding);
        if (!share_advice(finding, fm_findings_get(page->findings, i + 1)))
            write_advice(page, finding);
    }
}

static void write_counts(const struct page *page)
{
    for (size_t kind = 0; kind < COUNTED_KINDS && page->kinds[kind].first; kind++) {
        fprintf(page->stream, "%7zu  ", page->kinds[kind].count);
        write_heading(page, page->kinds[kind].first);
        fputc('\n', page->stream);
    }
}

static void write_verdict(const struct page *page)
{
    const char *tint = fm_findings_pass(page->findings) ? "\033[1;32m" : "\033[1m";
    fprintf(page->stream, "%s%s.%s\n", page->colour ? tint : "",
            fm_report_verdict(page->findings).text, page->colour ? RESET : "");
}

static void write_unread(const struct page *page)
{
    size_t count = 0;
    for (const char *line; (line = fm_findings_unread(page->findings, count)); count++) {
        if (!count)
            fputs("\nCould not read:\n", page->stream);
        if (count < LISTED_UNREAD)
            write_wrapped(page, line, fprintf(page->stream, "  "), 4);
    }
    if (count > LISTED_UNREAD)
        fprintf(page->stream, "  and %zu more, which --json lists\n", count - LISTED_UNREAD);
}

static void write_skipped(const struct page *page)
{
    const struct fm_skip *skip;
    for (size_t i = 0; (skip = fm_findings_skipped(page->findings, i)); i++) {
        if (!i)
            fputs("\nNot checked:\n", page->stream);
        write_wrapped(page, skip->reason, fprintf(page->stream, "  %s: ", skip->rule), 4);
    }
}

void write_findings_text(const struct fm_findings *findings, bool colour, const char *unfolder,
                         FILE *stream)
{
    struct page page = {.findings = findings,
                        .unfolder = unfolder,
                        .stream = stream,
                        .colour = colour,
                        .width = terminal_width(stream)};
    count_kinds(&page);
    write_verdict(&page);
    write_findings(&page);
    write_unread(&page);
    write_skipped(&page);
    /* The top has scrolled away. */
    if (fm_findings_get(findings, LONG_LIST)) {
        fputc('\n', stream);
        write_counts(&page);
        write_verdict(&page);
    }
}
