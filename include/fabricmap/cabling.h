/* Checks a fabric's cables against a plan. */
#ifndef FABRICMAP_CABLING_H
#define FABRICMAP_CABLING_H

#include <fabricmap/findings.h>
#include <fabricmap/json.h>
#include <fabricmap/plan.h>

FM_BEGIN_DECLS

/* The outcome, cable by cable. It keeps its own copies, so it outlives the plan and the fabric. */
struct fm_cabling;

struct fm_cabling_options {
    size_t size;
    bool partial; /* the plan covers part of the fabric: judge only the ports that it names */
};

/*
 * Adds what is wrong to findings. With a NULL fabric it checks the plan alone. options may be NULL.
 * The caller frees the result. Fails only for want of memory.
 */
struct fm_cabling *fm_cabling_check(const struct fm_plan *plan, const struct fm_fabric *fabric,
                                    const struct fm_cabling_options *options,
                                    struct fm_findings *findings, struct fm_error *error);

/* Takes NULL. */
void fm_cabling_free(struct fm_cabling *cabling);

/* How many cables are not as planned, or could not be judged. */
size_t fm_cabling_remaining(const struct fm_cabling *cabling);

/* "96 cables planned: 93 in place, 2 swapped, 1 missing" */
struct fm_label fm_report_cabling_summary(const struct fm_cabling *cabling);

/* The work list: a row for each cable that remains. */
bool fm_report_cabling_csv(const struct fm_cabling *cabling, FILE *stream, struct fm_error *error);

/* Adds "summary", "inferred", "labels" and "work" to the open object. */
void fm_report_cabling_json(const struct fm_cabling *cabling, struct fm_json *json);

/*
 * Compares two outcomes of one plan. Writes a line for each cable that was mended, went wrong or is
 * wrong in another way, and returns their number. With a NULL stream it only counts.
 */
size_t fm_report_cabling_changes(const struct fm_cabling *before, const struct fm_cabling *after,
                                 FILE *stream);

FM_END_DECLS
#endif
