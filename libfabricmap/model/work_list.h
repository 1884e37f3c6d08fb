/* The outcome of a cabling check: what remains to be done, cable by cable. */
#ifndef MODEL_WORK_LIST_H
#define MODEL_WORK_LIST_H

#include "base/hash.h"
#include "base/memory.h"

#include <fabricmap/cabling.h>

enum cable_outcome {
    CABLE_PENDING, /* not judged yet */
    CABLE_IN_PLACE,
    CABLE_SWAPPED,
    CABLE_MISWIRED,
    CABLE_MISSING,
    CABLE_WRONG_RATE,
    CABLE_IN_CONFLICT, /* with another row of the plan */
    CABLE_UNCHECKED,
    CABLE_UNPLANNED,
    CABLE_REPEATED, /* the plan lists it earlier */
    CABLE_OUTCOMES,
};

/* node is NULL where there is no such port. */
struct work_port {
    const char *node;
    uint64_t guid;
    int32_t port;         /* logical, or FM_UNKNOWN */
    const char *panel;    /* "panel 3/2", which no spreadsheet takes for a date; or NULL */
    const char *location; /* or NULL */
    const char *words;    /* all of it, as a message puts it */
};

struct work_item {
    enum cable_outcome outcome;
    unsigned job; /* from 1; cables that one action mends share it */
    const char *action;
    const char *key; /* the same for this cable in every check of one plan */
    const char *row; /* where the plan lists it, or NULL */
    const char *id;  /* what the plan calls the cable, or NULL */
    struct work_port from, planned, found;
    UT_hash_handle hh;
};

struct inference {
    const char *planned;
    const char *node;
    uint64_t guid;
    const char *basis; /* "position" or "name" */
};

/* What a label of the plan was taken to mean on some hosts or switches. */
struct learnt_label {
    const char *label, *meaning;
    const char *node; /* the first of them */
    size_t count;
    bool on_switches;
};

struct fm_cabling {
    struct arena arena;
    bool has_fabric;
    size_t planned; /* cables, each counted once */
    size_t counts[CABLE_OUTCOMES];
    ARRAY(struct work_item) work;
    struct work_item *by_key;
    ARRAY(struct inference) inferences;
    ARRAY(struct learnt_label) labels;
};

/* "cable C-17 from ", to go before the words for a port; empty for NULL. */
struct fm_label cable_id_words(const char *id);

/* Makes the items findable, once all are added. False when memory runs out. */
bool work_list_finish(struct fm_cabling *cabling);

/* NULL if the cable is not on the list. */
const struct work_item *work_list_find(const struct fm_cabling *cabling, const char *key);

#endif
