/* Findings and links, for people and for scripts. */
#ifndef FABRICMAP_REPORT_H
#define FABRICMAP_REPORT_H

#include <fabricmap/findings.h>
#include <fabricmap/json.h>

FM_BEGIN_DECLS

/* "2 errors, 1 warning" or "No problems found", and whether the result is incomplete. */
struct fm_label fm_report_verdict(const struct fm_findings *findings);

/* The verdict, each finding with its advice, then what was unread or skipped. */
void fm_report_text(const struct fm_findings *findings, bool colour, FILE *stream);

/* Adds "complete", "unread", "skipped" and "findings" to the open object. */
void fm_report_json(const struct fm_findings *findings, struct fm_json *json);

enum fm_format {
    FM_FORMAT_UNKNOWN,
    FM_FORMAT_TEXT,
    FM_FORMAT_CSV,
    FM_FORMAT_JSON,
};

/* Gets one end of a link, and returns the end to show first, or NULL to leave the link out. */
typedef const struct fm_port *fm_link_selector(const struct fm_port *end, void *user);

/* One row for each link, by name, with a switch before an adapter. select may be NULL. */
bool fm_report_links(const struct fm_fabric *fabric, fm_link_selector *select, void *user,
                     enum fm_format format, FILE *stream, struct fm_error *error);

FM_END_DECLS
#endif
