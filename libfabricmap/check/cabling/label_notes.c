/* Says what labels were taken to mean, and which were not understood. */
#include "check/cabling/labels.h"

#include "check/cabling/words.h"

#include <string.h>

/* Enough for every adapter of two or three kinds of host. */
enum { LISTED_LABELS = 24 };

static int by_label_and_meaning(const void *left, const void *right)
{
    const struct learnt_label *a = left;
    const struct learnt_label *b = right;
    int order = fm_name_compare(a->label, b->label);
    order = order ? order : fm_name_compare(a->meaning, b->meaning);
    return order ? order : fm_name_compare(a->node, b->node);
}

/* Keeps one entry for each label and meaning, with the first of its nodes. */
static void merge_alike(struct fm_cabling *result)
{
    ARRAY_SORT(result->labels, by_label_and_meaning);
    struct learnt_label *labels = result->labels.items;
    size_t kept = 0;
    for (size_t i = 0; i < result->labels.count; i++) {
        if (kept && labels[i].label == labels[kept - 1].label &&
            labels[i].meaning == labels[kept - 1].meaning)
            labels[kept - 1].count++;
        else
            labels[kept++] = labels[i];
    }
    result->labels.count = kept;
}

void learning_record(struct learning *learning)
{
    struct wiring *wiring = learning->wiring;
    wiring->result->labels.count = 0;
    FOR_EACH_ITEM (box, learning->enclosures) {
        for (const struct slot *slot = box->slots; slot < box->slots + box->slot_count; slot++) {
            struct learnt_label learnt = {slot->label, slot->meaning,
                                          slot->ends[0]->unit->box->name, 1, box->family != 0};
            if (slot->meaning)
                wiring_allocated(wiring, ARRAY_PUSH(wiring->result->labels, learnt));
        }
    }
    merge_alike(wiring->result);
}

static void report_learnt(struct wiring *wiring)
{
    struct learnt_label *labels = wiring->result->labels.items;
    size_t count = wiring->result->labels.count;
    if (!count)
        return;
    fm_findings_add(wiring->findings, "labels-inferred", FM_SEVERITY_INFO,
                    "the meaning of the plan's port labels was inferred from the cables");
    for (size_t i = 0; i < count; i++) {
        struct learnt_label *learnt = &labels[i];
        learnt->label = wiring_keep(wiring, learnt->label);
        learnt->meaning = wiring_keep(wiring, learnt->meaning);
        learnt->node = wiring_keep(wiring, learnt->node);
        struct fm_label where =
            fm_label_format("%zu %s", learnt->count, learnt->on_switches ? "switches" : "hosts");
        if (i < LISTED_LABELS)
            fm_findings_append(wiring->findings, "%s %s is %s on %s", i ? ";" : ":", learnt->label,
                               learnt->meaning, learnt->count == 1 ? learnt->node : where.text);
    }
    if (count > LISTED_LABELS)
        fm_findings_append(wiring->findings, "; and %zu more", count - LISTED_LABELS);
    fm_findings_advise(wiring->findings,
                       "A mistake that most nodes share would pass for the meaning. To rule that "
                       "out, state the meanings with --labels 'LABEL=PORT,...'.");
}

static void report_numbers(struct wiring *wiring)
{
    const struct end *example = NULL;
    size_t count = 0;
    FOR_EACH_END (end, wiring) {
        if (!end->label || !end->port || end->meaning || !is_switch(end->node))
            continue;
        if (!count++ || compare_ends(end, example) < 0)
            example = end;
    }
    if (!example)
        return;
    fm_findings_add(wiring->findings, "labels-inferred", FM_SEVERITY_INFO,
                    "%zu %s on switches %s read by the numbers in %s: %s is port %u of %s", count,
                    count == 1 ? "label" : "labels", count == 1 ? "was" : "were",
                    count == 1 ? "it" : "them", example->label, example->port->number,
                    example->unit->name);
    fm_findings_advise(wiring->findings, "Write such ports like 21 or 3/2 to leave no doubt.");
    fm_findings_at_port(wiring->findings, example->port);
}

void wiring_report_label_meanings(struct wiring *wiring)
{
    report_learnt(wiring);
    report_numbers(wiring);
}

bool label_is_unknown(const struct end *end)
{
    return end->label && !end->port && !end->meaning && label_choices(end);
}

static bool is_choice(const struct wiring *wiring, const struct end *end,
                      const struct fm_node *node)
{
    if (!end->unit->node)
        return namesakes_include(&wiring->index, end->unit->host, node);
    const struct namesake *chip = end->unit->chips->first;
    while (chip && chip->node != node)
        chip = chip->next;
    return chip != NULL;
}

/* The cable may be in place, if only the labels were understood. */
static bool may_be_in_place(const struct wiring *wiring, const struct end *end)
{
    const struct fm_port *far = end->far->port;
    if (!far)
        return label_is_unknown(end->far);
    return far->peer && is_choice(wiring, end, far->peer->node);
}

static void excuse_links(struct wiring *wiring, const struct end *end)
{
    if (end->far->port) {
        wiring_excuse_link(wiring, end->far->port);
        return;
    }
    const struct namesakes *choices = label_choices(end);
    for (const struct namesake *member = choices->first; member && choices->count <= MOST_MEMBERS;
         member = member->next) {
        FOR_EACH_PORT_OF (port, member->node)
            if (port->peer && is_choice(wiring, end->far, port->peer->node))
                wiring_excuse_link(wiring, port);
    }
}

void wiring_report_unknown_labels(struct wiring *wiring)
{
    size_t count = 0;
    FOR_EACH_POINTER (cable, wiring->wrong) {
        const struct end *end = leading_end(cable);
        end = label_is_unknown(end) ? end : end->far;
        if (cable->outcome != CABLE_PENDING || !label_is_unknown(end) ||
            !may_be_in_place(wiring, end))
            continue;
        if (!count) {
            fm_findings_add(wiring->findings, "label-unknown", FM_SEVERITY_WARNING,
                            "the cables do not show which ports these labels mean, so they were "
                            "not judged");
            wiring_advise(wiring, "State what the labels mean with --labels 'LABEL=PORT,...', as "
                                  "in 'HCA1=mlx5_0'.");
        }
        if (count++ < LISTED_IN_MESSAGE) {
            fm_findings_append(wiring->findings, "%s %s", count == 1 ? ":" : ";",
                               end_words(wiring, end).text);
            if (end->far->port)
                fm_findings_append(wiring->findings, ", whose planned place holds %s",
                                   port_words(wiring, end->far->port->peer).text);
        }
        wiring_at_end(wiring, end);
        wiring_at_end(wiring, end->far);
        excuse_links(wiring, end);
        wiring_list_cable(wiring, end, CABLE_UNCHECKED);
    }
    wiring_append_more(wiring, count);
}
