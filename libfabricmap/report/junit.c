#include <fabricmap/junit.h>

#include <mxml.h>
#include <string.h>

/*
 * Mini-XML takes a NULL node, so a failed allocation is only noted, and reported at the end. It
 * also returns nodes whose text it failed to copy.
 */
struct suite {
    mxml_node_t *node;
    struct fm_label title;
    size_t tests, failures, errors, skipped;
    bool out_of_memory;
};

static mxml_node_t *add_element(struct suite *suite, mxml_node_t *parent, const char *name)
{
    mxml_node_t *element = parent ? mxmlNewElement(parent, name) : NULL;
    suite->out_of_memory |= !mxmlGetElement(element);
    return element;
}

static void set(struct suite *suite, mxml_node_t *element, const char *name, const char *value)
{
    mxmlElementSetAttr(element, name, value);
    suite->out_of_memory |= !mxmlElementGetAttr(element, name);
}

static void add_line(struct suite *suite, mxml_node_t *element, const char *text)
{
    suite->out_of_memory |= !element || !mxmlGetOpaque(mxmlNewOpaque(element, text)) ||
                            !mxmlGetOpaque(mxmlNewOpaque(element, "\n"));
}

static mxml_node_t *add_test(struct suite *suite, const char *name)
{
    mxml_node_t *test = add_element(suite, suite->node, "testcase");
    set(suite, test, "classname", suite->title.text);
    set(suite, test, "name", name);
    suite->tests++;
    return test;
}

static struct fm_label place_label(const struct fm_place *place)
{
    return place->port < 0 ? fm_label_format("%s", place->node)
                           : fm_label_format("%s port %d", place->node, place->port);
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

static void add_finding(struct suite *suite, const struct fm_finding *finding)
{
    bool fails = finding->severity >= FM_SEVERITY_WARNING;
    mxml_node_t *test = add_test(suite, test_name(finding).text);
    mxml_node_t *detail = add_element(suite, test, fails ? "failure" : "system-out");
    if (fails) {
        set(suite, detail, "type", fm_severity_name(finding->severity));
        set(suite, detail, "message", finding->message);
        suite->failures++;
    }
    add_line(suite, detail, finding->message);
    if (*finding->advice)
        add_line(suite, detail, finding->advice);
}

static void add_completeness(struct suite *suite, const struct fm_findings *findings)
{
    mxml_node_t *test = add_test(suite, "complete");
    if (!fm_findings_unread(findings, 0))
        return;
    mxml_node_t *detail = add_element(suite, test, "error");
    set(suite, detail, "type", "incomplete");
    set(suite, detail, "message", "The result is incomplete: something could not be read");
    const char *unread;
    for (size_t i = 0; (unread = fm_findings_unread(findings, i)); i++)
        add_line(suite, detail, unread);
    suite->errors++;
}

static void fill(struct suite *suite, const struct fm_findings *findings)
{
    add_completeness(suite, findings);
    const struct fm_finding *finding;
    for (size_t i = 0; (finding = fm_findings_get(findings, i)); i++)
        add_finding(suite, finding);
    const struct fm_skip *skip;
    for (; (skip = fm_findings_skipped(findings, suite->skipped)); suite->skipped++)
        set(suite, add_element(suite, add_test(suite, skip->rule), "skipped"), "message",
            skip->reason);

    set(suite, suite->node, "name", suite->title.text);
    set(suite, suite->node, "tests", fm_label_format("%zu", suite->tests).text);
    set(suite, suite->node, "failures", fm_label_format("%zu", suite->failures).text);
    set(suite, suite->node, "errors", fm_label_format("%zu", suite->errors).text);
    set(suite, suite->node, "skipped", fm_label_format("%zu", suite->skipped).text);
}

/* Each test starts a line. */
static const char *line_break(mxml_node_t *element, int where)
{
    bool is_outer = strncmp(mxmlGetElement(element), "testsuite", strlen("testsuite")) == 0;
    bool is_test = strcmp(mxmlGetElement(element), "testcase") == 0;
    if (where == MXML_WS_BEFORE_OPEN)
        return is_outer || is_test ? "\n" : NULL;
    return where == MXML_WS_BEFORE_CLOSE && is_outer ? "\n" : NULL;
}

bool fm_report_junit(const struct fm_findings *findings, const char *title, FILE *stream,
                     struct fm_error *error)
{
    struct suite suite = {.title = fm_label_format("%s", title)};
    fm_text_clean(suite.title.text);
    mxml_node_t *document = mxmlNewXML("1.0");
    suite.out_of_memory = !mxmlGetElement(document);
    suite.node = add_element(&suite, add_element(&suite, document, "testsuites"), "testsuite");
    fill(&suite, findings);
    if (!suite.out_of_memory)
        mxmlSaveFile(document, stream, line_break);
    mxmlDelete(document);
    return !suite.out_of_memory || fm_fail_memory(error);
}
