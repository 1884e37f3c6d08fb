#include "report/classic/survey_rows.h"

#include "model/survey.h"

#include <fabricmap/dump.h>
#include <private/counter_table.h>

static uint64_t add_saturating(uint64_t sum, uint64_t value, unsigned bits)
{
    uint64_t most = UINT64_MAX >> (64 - bits);
    return sum >= most || value > most - sum ? most : sum + value;
}

/* Walks the row's one port, or all its node's. */
static const struct fm_port *next_port(const struct survey_row *row, const struct fm_port *previous)
{
    if (row->port)
        return previous ? NULL : row->port;
    return fm_node_port(row->node, previous ? previous->number + 1U : 0);
}

/* Leaves *value alone if the switch gave no sum of its own. */
static void take_own_sum(const struct fm_node *node, enum fm_counter counter, uint64_t *value)
{
    const uint8_t *sums = fm_node_attribute(node, FM_ATTR_PORT_COUNTERS, NULL);
    if (sums)
        *value = fm_field_get(sums, counter_facts(counter)->basic);
}

static struct fm_count count_of(const struct survey_row *row, enum fm_counter counter)
{
    struct fm_count sum = {0};
    for (const struct fm_port *port = NULL; (port = next_port(row, port));) {
        struct fm_count count = fm_port_counter(port, counter);
        if (count.bits)
            sum = (struct fm_count){.value = add_saturating(sum.value, count.value, count.bits),
                                    .bits = count.bits};
    }
    if (!row->port && sum.value && is_classic_error(counter))
        take_own_sum(row->node, counter, &sum.value);
    return sum;
}

static void add_details(struct survey_row *row, enum fm_attribute attribute)
{
    static const uint8_t blank[FM_PMA_DATA_SIZE];
    struct fm_dump_field field = {.size = sizeof field};
    for (size_t i = 0; fm_dump_field(&(struct fm_dump){attribute, 0, blank}, i, &field); i++) {
        uint64_t sum = 0;
        for (const struct fm_port *port = NULL; field.counter && (port = next_port(row, port));) {
            const uint8_t *data = fm_port_attribute(port, attribute, NULL);
            if (data)
                sum = add_saturating(sum, fm_field_get(data, field.field),
                                     FM_FIELD_BITS(field.field));
        }
        if (sum)
            row->cells[row->count++] = (struct survey_cell){.name = field.name, .value = sum};
    }
}

static bool is_reported(const struct fm_survey *survey, enum fm_counter counter, uint64_t value)
{
    for (const enum fm_counter *hidden = survey->suppressed; hidden && *hidden; hidden++)
        if (*hidden == counter)
            return false;
    return survey_has_error(counter) &&
           value > (survey->thresholds ? survey->thresholds->limit[counter] : 0);
}

static void add_errors(struct survey_row *row, const struct fm_survey *survey)
{
    FOR_EACH_COUNTER (counter) {
        struct fm_count count = count_of(row, counter);
        if (!is_reported(survey, counter, count.value))
            continue;
        row->cells[row->count++] = (struct survey_cell){
            .name = fm_counter_name(counter), .value = count.value, .scaled = count.bits == 64};
        if (counter == FM_COUNTER_RECEIVE_ERRORS)
            add_details(row, ATTR_RECEIVE_ERROR_DETAILS);
        if (counter == FM_COUNTER_TRANSMIT_DISCARDS)
            add_details(row, ATTR_DISCARD_DETAILS);
    }
}

static void add_traffic(struct survey_row *row, bool with_zeros)
{
    FOR_EACH_COUNTER (counter) {
        struct fm_count count = count_of(row, counter);
        if (counts_traffic(counter) && count.bits && (count.value || with_zeros))
            row->cells[row->count++] = (struct survey_cell){fm_counter_name(counter), count.value,
                                                            true, counts_words(counter)};
    }
}

/* False if the row has nothing to report. */
static bool fill(struct survey_row *row, const struct fm_survey *survey, const struct fm_port *port)
{
    row->port = port;
    row->count = 0;
    if (!survey->traffic_only)
        add_errors(row, survey);
    if (survey->traffic_only || (survey->traffic && row->count))
        add_traffic(row, survey->traffic_only);
    return row->count;
}

struct walk {
    const struct fm_survey *survey;
    survey_row_writer *write;
    void *user;
    struct survey_totals totals;
    struct survey_row row;
};

static void report_node(struct walk *walk, const struct fm_node *node)
{
    bool errors = !walk->survey->traffic_only;
    bool summed = false;
    bool bad = false;
    unsigned ports = 0;
    walk->row.node = node;
    if (errors && node->type == FM_NODE_SWITCH && pma_offer_of(fm_node_port(node, 0)).all_ports &&
        (bad = fill(&walk->row, walk->survey, NULL)))
        walk->write(&walk->row, walk->user);
    for (unsigned number = 0; number <= node->port_count; number++) {
        const struct fm_port *port = fm_node_port(node, number);
        if (!survey_has_port(port))
            continue;
        ports++;
        summed |= errors && pma_offer_of(port).all_ports;
        if (!fill(&walk->row, walk->survey, port))
            continue;
        walk->write(&walk->row, walk->user);
        walk->totals.bad_ports += errors;
        bad |= errors;
    }
    walk->totals.nodes++;
    walk->totals.bad_nodes += bad;
    /* A clean sum vouches for every external port. */
    walk->totals.ports += summed && !bad ? node->port_count : ports;
}

struct survey_totals survey_each_row(const struct fm_fabric *fabric, const struct fm_survey *survey,
                                     survey_row_writer *write, void *user)
{
    struct walk walk = {.survey = survey, .write = write, .user = user};
    for (size_t i = fm_fabric_node_count(fabric); i-- > 0;)
        if (survey_has_node(survey, fm_fabric_node(fabric, i)))
            report_node(&walk, fm_fabric_node(fabric, i));
    for (size_t i = 0; i < fm_fabric_gap_count(fabric); i++)
        walk.totals.failures +=
            FM_ATTRIBUTE_CLASS(fm_fabric_gap(fabric, i)->attribute) == FM_CLASS_PMA;
    return walk.totals;
}
