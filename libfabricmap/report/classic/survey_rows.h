/* The rows of a survey's report: a port's counters, or their sum over a switch. */
#ifndef REPORT_CLASSIC_SURVEY_ROWS_H
#define REPORT_CLASSIC_SURVEY_ROWS_H

#include <fabricmap/survey.h>

enum { SURVEY_MAX_CELLS = 2 * FM_COUNTER_LIMIT };

struct survey_cell {
    const char *name;
    uint64_t value;
    bool scaled; /* also shown with K, M or G */
    bool words;  /* of 4 bytes */
};

struct survey_row {
    const struct fm_node *node;
    const struct fm_port *port; /* NULL for the sum */
    struct survey_cell cells[SURVEY_MAX_CELLS];
    size_t count;
};

struct survey_totals {
    unsigned nodes, bad_nodes, ports, bad_ports, failures;
};

typedef void survey_row_writer(const struct survey_row *row, void *user);

/* Hands over each row that has something to report, a node's sum before its ports. */
struct survey_totals survey_each_row(const struct fm_fabric *fabric, const struct fm_survey *survey,
                                     survey_row_writer *write, void *user);

#endif
