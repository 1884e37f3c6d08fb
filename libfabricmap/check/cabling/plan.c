/* Checks a plan against itself. With a fabric, this sees through different names for one port. */
#include "check/cabling/words.h"

#include <stdio.h>
#include <string.h>

/* What tells one port that the fabric lacks from another. */
struct absent_port {
    const struct unit *unit;
    const struct fm_port *far; /* where only that tells namesakes apart */
    struct panel_label label;
    char text[PLAN_MAX_LABEL + 1];
};

static struct socket *find_socket(struct wiring *wiring, struct dictionary *absent,
                                  const struct end *end)
{
    if (end->port)
        return socket_of(wiring, end->port);
    struct absent_port wanted;
    memset(&wanted, 0, sizeof wanted);
    wanted.unit = end->unit;
    wanted.far = end->unit->namesakes && end->unit->may_be_many ? end->far->port : NULL;
    wanted.label = end->planned->port.depth ? end->planned->port : (struct panel_label){1, {1}};
    if (end->label)
        snprintf(wanted.text, sizeof wanted.text, "%.*s", PLAN_MAX_LABEL,
                 name_fold(end->label).text);
    return dictionary_enter(absent, &wiring->arena, KEY_OF_BYTES(wanted), sizeof(struct socket));
}

static struct cable *earlier_listing(const struct cable *cable)
{
    const struct end *end =
        &cable->ends[cable->ends[1].socket->count < cable->ends[0].socket->count];
    for (const struct end *other = end->socket->ends; other; other = other->next_in_socket)
        if (other->far->socket == end->far->socket)
            return other->cable;
    return NULL;
}

static bool differ(unsigned a, unsigned b)
{
    return a && b && a != b;
}

static void merge_rates(struct wiring *wiring, struct cable *first, const struct cable *again)
{
    struct stated_rate *kept = &first->rate;
    struct stated_rate other = again->rate;
    if (first->outcome != CABLE_PENDING)
        return;
    if (!differ(kept->rate.lanes, other.rate.lanes) &&
        !differ(kept->rate.speed, other.rate.speed) && !differ(kept->mbps, other.mbps)) {
        kept->rate.lanes |= other.rate.lanes;
        kept->rate.speed |= other.rate.speed;
        kept->mbps |= other.mbps;
        return;
    }
    const struct end *end = leading_end(first);
    fm_findings_add(wiring->findings, "plan-rate-conflict", FM_SEVERITY_ERROR,
                    "%s%s to %s is planned as %s in %s, and as %s in %s",
                    first->id ? cable_id_words(first->id).text : "the cable from ",
                    end_words(wiring, end).text, end_words(wiring, end->far).text,
                    stated_rate_label(*kept).text, plan_row_label(first->planned).text,
                    stated_rate_label(other).text, plan_row_label(again->planned).text);
    wiring_at_end(wiring, end);
    wiring_at_end(wiring, end->far);
    wiring_advise(wiring, "Correct one of these rows.");
    wiring_list_cable(wiring, end, CABLE_IN_CONFLICT);
}

/* Many plans list each cable from both ends. Twice from one end, a row was perhaps meant to differ.
 */
static void note_repetition(struct wiring *wiring, const struct cable *first,
                            const struct cable *again)
{
    if (first->ends[0].socket == again->ends[0].socket &&
        first->planned->source == again->planned->source &&
        wiring->repetitions++ < LISTED_IN_MESSAGE)
        fm_findings_skip(wiring->findings, "plan", "%s repeats the cable of row %u",
                         plan_row_label(again->planned).text, first->planned->row);
}

static bool plug_in(struct wiring *wiring, struct dictionary *absent, struct cable *cable)
{
    for (struct end *end = cable->ends; end < cable->ends + 2; end++)
        if (!(end->socket = find_socket(wiring, absent, end)))
            return false;
    struct cable *earlier = earlier_listing(cable);
    if (earlier) {
        cable->outcome = CABLE_REPEATED;
        earlier->id = earlier->id ? earlier->id : cable->id;
        merge_rates(wiring, earlier, cable);
        note_repetition(wiring, earlier, cable);
        return true;
    }
    wiring->result->planned++;
    for (struct end *end = cable->ends; end < cable->ends + 2; end++) {
        end->next_in_socket = end->socket->ends;
        end->socket->ends = end;
        end->socket->count++;
    }
    return true;
}

static void put_in_row_order(struct socket *socket)
{
    struct end *rest = socket->ends->next_in_socket;
    socket->ends->next_in_socket = NULL;
    while (rest) {
        struct end *end = rest;
        rest = end->next_in_socket;
        end->next_in_socket = socket->ends;
        socket->ends = end;
    }
}

static void report_reuse(struct wiring *wiring, struct socket *socket)
{
    socket->reported = true;
    put_in_row_order(socket);
    const struct end *first = socket->ends;
    fm_findings_add(wiring->findings, "plan-port-reused", FM_SEVERITY_ERROR, "the plan uses %s %s",
                    end_words(wiring, first).text,
                    socket->count == 2 ? "twice" : fm_label_format("%u times", socket->count).text);
    wiring_at_end(wiring, first);
    wiring_advise(wiring, "A port takes one cable: correct these rows%s.",
                  fm_node_has_factory_name(&(struct fm_node){.name = first->unit->name})
                      ? ", or tell nodes of one name apart with A-GUID and Z-GUID columns"
                      : "");
    size_t listed = 0;
    for (const struct end *end = first; end; end = end->next_in_socket) {
        if (listed++ < LISTED_IN_MESSAGE)
            fm_findings_append(wiring->findings, "%s%s to %s in %s", end == first ? ":" : ";",
                               cable_name(end->cable).text, end_words(wiring, end->far).text,
                               plan_row_label(end->cable->planned).text);
        if (end->cable->outcome == CABLE_PENDING)
            wiring_list_cable(wiring, end, CABLE_IN_CONFLICT);
    }
    wiring_append_more(wiring, listed);
}

bool wiring_check_plan(struct wiring *wiring)
{
    struct dictionary absent = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < wiring->cable_count; i++)
        ok = plug_in(wiring, &absent, &wiring->cables[i]);
    dictionary_clear(&absent);
    if (wiring->repetitions > LISTED_IN_MESSAGE)
        fm_findings_skip(wiring->findings, "plan", "%zu more rows repeat a cable",
                         wiring->repetitions - LISTED_IN_MESSAGE);
    FOR_EACH_END (end, wiring)
        if (ok && end->socket->count > 1 && !end->socket->reported)
            report_reuse(wiring, end->socket);
    return ok;
}
