/* Findings and a map of the fabric, as one web page that needs no network. */
#ifndef FABRICMAP_HTML_H
#define FABRICMAP_HTML_H

#include <fabricmap/findings.h>
#include <stdio.h>

FM_BEGIN_DECLS

/* If fabric is NULL, the page has no map. The caller checks the stream for errors. */
bool fm_report_html(const struct fm_findings *findings, const struct fm_fabric *fabric,
                    const char *title, FILE *stream, struct fm_error *error);

FM_END_DECLS
#endif
