/* Cabling plans: which port should be joined to which. docs/cabling.md describes the formats. */
#ifndef FABRICMAP_PLAN_H
#define FABRICMAP_PLAN_H

#include <fabricmap/error.h>

FM_BEGIN_DECLS

struct fm_plan;

struct fm_plan_options {
    size_t size;
    /*
     * For tables with other headings than the usual ones: the columns of one end's node and port,
     * the other end's node and port, and optionally the rate, as headings or numbers from 1, with
     * commas between them. Further items name other columns: "id=Kabel", "a-rack=Schrank", and
     * likewise a-location, a-u, a-guid and those of z.
     */
    const char *columns;
    const char *sheet; /* of a workbook; by default every visible sheet that lists cables */
    /*
     * What port labels mean, with commas between them: "HCA1=mlx5_0", or "gpu*:HCA1=mlx5_0" for the
     * nodes that match a shell pattern. By default a check learns that from the fabric.
     */
    const char *labels;
    /* Of a text file, as iconv names it; by default UTF-8, or UTF-16 with a byte-order mark. */
    const char *encoding;
};

/* An empty plan, which the caller frees. */
struct fm_plan *fm_plan_new(struct fm_error *error);

/* Takes NULL. */
void fm_plan_free(struct fm_plan *plan);

/*
 * Adds the cables of a file, or of standard input for "-": a table as CSV, TSV or xlsx, an
 * ibdiagnet .topo, or a saved fabric. options may be NULL. A file with no cable is an error. After
 * a failure the plan may hold part of the file, and is only good for freeing.
 */
bool fm_plan_read(struct fm_plan *plan, const char *path, const struct fm_plan_options *options,
                  struct fm_error *error);

FM_END_DECLS
#endif
