/* Findings as JUnit XML, for CI. */
#ifndef FABRICMAP_JUNIT_H
#define FABRICMAP_JUNIT_H

#include <fabricmap/findings.h>
#include <stdio.h>

FM_BEGIN_DECLS

/*
 * One suite with this title. Each finding is a test, which fails unless it is only a note. One more
 * test, "complete", is in error if anything was unread. The caller checks the stream for errors.
 */
bool fm_report_junit(const struct fm_findings *findings, const char *title, FILE *stream,
                     struct fm_error *error);

FM_END_DECLS
#endif
