/* Findings and a map of the fabric, as one web page that needs no network. */
#ifndef FABRICMAP_HTML_H
#define FABRICMAP_HTML_H

#include <fabricmap/findings.h>
#include <stdio.h>

FM_BEGIN_DECLS

/* If fabric is NULL, the page has no map. The caller checks the stream for errors. */
bool fm_report_html(const struct fm_findings *findings, const struct fm_fabric *fabric,
                    const char *title, FILE *stream, struct fm_error *error);

struct fm_html_fact {
    const char *name, *value; /* "Plan" and "row7.csv" */
};

/* What a page says that it is about, at its top and on paper. All but the title may be NULL. */
struct fm_html_about {
    size_t size;
    const char *title;
    const char *summary;              /* a line below the verdict */
    const struct fm_html_fact *facts; /* the list ends with one that has no name */
};

/* As fm_report_html, with more than a title. */
bool fm_report_html_about(const struct fm_findings *findings, const struct fm_fabric *fabric,
                          const struct fm_html_about *about, FILE *stream, struct fm_error *error);

FM_END_DECLS
#endif
