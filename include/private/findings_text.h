/* Findings for people. */
#ifndef PRIVATE_FINDINGS_TEXT_H
#define PRIVATE_FINDINGS_TEXT_H

#include <fabricmap/report.h>

/*
 * As fm_report_text. Unless `unfolder` is NULL, many findings of one kind fold into a short block,
 * which names `unfolder` as the way to see them all.
 */
void write_findings_text(const struct fm_findings *findings, bool colour, const char *unfolder,
                         FILE *stream);

#endif
