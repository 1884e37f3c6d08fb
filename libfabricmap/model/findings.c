#include "model/findings.h"

#include "base/memory.h"
#include "model/planes.h"

#include <private/panel.h>

#include <stdlib.h>
#include <string.h>

struct kept_place {
    struct fm_place place;
    const struct fm_place *joined_to;
    bool is_joined;
};

struct effect {
    const char *code, *message;
    const char *advice; /* NULL where that of its cause is better */
    struct effect *next;
};

struct entry {
    struct fm_finding finding;
    size_t sequence;
    struct fm_place *last_place, *last_affected, *last_touched;
    ARRAY(char) message;
    const char *advice_ending;
};

struct fm_findings {
    struct arena arena;
    ARRAY(struct entry) entries;
    ARRAY(struct fm_skip) skips;
    ARRAY(const char *) unread;
    struct entry *revised; /* takes the place of the newest */
    size_t added, silenced;
    bool out_of_memory;
};

const char *fm_severity_name(enum fm_severity severity)
{
    static const char *const names[] = {"unknown", "info", "warning", "error"};
    return names[(size_t)severity < COUNT_OF(names) ? severity : FM_SEVERITY_UNKNOWN];
}

struct fm_findings *fm_findings_new(struct fm_error *error)
{
    struct fm_findings *findings = calloc(1, sizeof *findings);
    if (!findings)
        fm_fail_memory(error);
    return findings;
}

void fm_findings_free(struct fm_findings *findings)
{
    if (!findings)
        return;
    for (size_t i = 0; i < findings->entries.count; i++)
        free(findings->entries.items[i].message.items);
    free(findings->entries.items);
    free(findings->skips.items);
    free(findings->unread.items);
    arena_free(&findings->arena);
    free(findings);
}

static bool succeeded(struct fm_findings *findings, bool allocated)
{
    findings->out_of_memory |= !allocated;
    return allocated;
}

__attribute__((format(printf, 2, 0))) static const char *keep_text(struct fm_findings *findings,
                                                                   const char *format, va_list args)
{
    const char *text = arena_format_clean(&findings->arena, format, args);
    return succeeded(findings, text) ? text : "";
}

FM_PRINTF(2) static const char *keep_format(struct fm_findings *findings, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = keep_text(findings, format, args);
    va_end(args);
    return text;
}

static const char *keep_copy(struct fm_findings *findings, const char *text)
{
    char *copy = arena_copy_text(&findings->arena, text, strlen(text));
    return succeeded(findings, copy) ? fm_text_clean(copy) : "";
}

static struct entry *newest(struct fm_findings *findings)
{
    if (findings->out_of_memory || !findings->entries.count)
        return NULL;
    return findings->revised ? findings->revised
                             : &findings->entries.items[findings->entries.count - 1];
}

const struct fm_finding *findings_newest(struct fm_findings *findings)
{
    static const struct fm_finding blank = {.code = "", .message = "", .advice = ""};
    return newest(findings) ? &newest(findings)->finding : &blank;
}

static void extend_message(struct fm_findings *findings, const char *text)
{
    struct entry *entry = newest(findings);
    size_t size = strlen(text) + 1;
    if (!entry ||
        !succeeded(findings, array_reserve(&entry->message.items, &entry->message.capacity,
                                           entry->message.count + size, 1)))
        return;
    memcpy(entry->message.items + entry->message.count, text, size);
    entry->message.count += size - 1;
    entry->finding.message = entry->message.items;
}

void fm_findings_add(struct fm_findings *findings, const char *code, enum fm_severity severity,
                     const char *format, ...)
{
    static const char *const nothing[] = {NULL};
    struct entry entry = {
        .finding = {keep_copy(findings, code), severity, .message = "", .advice = "",
                    .explains = nothing},
        .sequence = findings->added++,
    };
    succeeded(findings, ARRAY_PUSH(findings->entries, entry));
    va_list args;
    va_start(args, format);
    extend_message(findings, keep_text(findings, format, args));
    va_end(args);
}

void fm_findings_append(struct fm_findings *findings, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    extend_message(findings, keep_text(findings, format, args));
    va_end(args);
}

void fm_findings_advise(struct fm_findings *findings, const char *format, ...)
{
    struct entry *entry = newest(findings);
    va_list args;
    va_start(args, format);
    if (entry)
        entry->finding.advice = keep_text(findings, format, args);
    va_end(args);
    if (entry && entry->advice_ending)
        entry->finding.advice =
            keep_format(findings, "%s %s", entry->finding.advice, entry->advice_ending);
}

void findings_end_advice(struct fm_findings *findings, const char *ending)
{
    struct entry *entry = newest(findings);
    if (!entry)
        return;
    entry->advice_ending = keep_copy(findings, ending);
    fm_findings_advise(findings, "%s", entry->finding.advice);
}

/* Appends a copy of a place, and of its texts, to a list. */
static void append_place(struct fm_findings *findings, const struct fm_place **first,
                         struct fm_place **last, struct fm_place given)
{
    struct kept_place *kept = arena_alloc(&findings->arena, sizeof *kept);
    if (!succeeded(findings, kept))
        return;
    *kept = (struct kept_place){.place = given};
    struct fm_place *place = &kept->place;
    place->node = keep_copy(findings, given.node);
    place->label =
        strcmp(given.label, given.node) == 0 ? place->node : keep_copy(findings, given.label);
    place->panel = given.panel && *given.panel ? keep_copy(findings, given.panel) : NULL;
    *(*last ? &(*last)->next : first) = place;
    *last = place;
}

enum role { PLACE, FORMER_PLACE, AFFECTED, TOUCHED, JOINED_TO };

/* port is NULL for the whole node. */
static void add_place(struct fm_findings *findings, enum role role, const struct fm_node *node,
                      const struct fm_port *port)
{
    struct entry *entry = newest(findings);
    const struct fm_node *beneath = port ? port_beneath(port)->node : node_beneath(node);
    struct fm_label label = fm_node_label(node);
    struct fm_label panel = port ? panel_text(port) : (struct fm_label){""};
    struct fm_place place = {
        .node = node->name,
        .guid = node->guid,
        .port_guid = port && node->type != FM_NODE_SWITCH ? port->guid : 0,
        .port = port ? port->number : FM_UNKNOWN,
        .node_index = role == FORMER_PLACE ? FM_UNKNOWN : (int32_t)beneath->index,
        .panel = panel.text,
        .label = label.text,
    };
    if (entry && role == AFFECTED)
        append_place(findings, &entry->finding.affected, &entry->last_affected, place);
    else if (entry && role == TOUCHED)
        append_place(findings, &entry->finding.touched, &entry->last_touched, place);
    else if (entry && role == JOINED_TO && entry->last_place)
        append_place(findings, &((struct kept_place *)entry->last_place)->joined_to,
                     &(struct fm_place *){NULL}, place);
    else if (entry)
        append_place(findings, &entry->finding.places, &entry->last_place, place);
}

void fm_findings_at_node(struct fm_findings *findings, const struct fm_node *node)
{
    add_place(findings, PLACE, node, NULL);
}

void fm_findings_at_port(struct fm_findings *findings, const struct fm_port *port)
{
    add_place(findings, PLACE, port->node, port);
}

void findings_at_former_node(struct fm_findings *findings, const struct fm_node *node)
{
    add_place(findings, FORMER_PLACE, node, NULL);
}

void findings_at_former_port(struct fm_findings *findings, const struct fm_port *port)
{
    add_place(findings, FORMER_PLACE, port->node, port);
}

void findings_join_ends(struct fm_findings *findings)
{
    struct entry *entry = newest(findings);
    if (entry && entry->last_place != entry->finding.places)
        ((struct kept_place *)entry->last_place)->is_joined = true;
}

bool place_is_joined(const struct fm_place *place)
{
    return ((const struct kept_place *)place)->is_joined;
}

void findings_join_to(struct fm_findings *findings, const struct fm_port *far)
{
    add_place(findings, JOINED_TO, far->node, far);
}

const struct fm_place *place_joined_to(const struct fm_place *place)
{
    return ((const struct kept_place *)place)->joined_to;
}

void findings_affect(struct fm_findings *findings, const struct fm_node *node)
{
    add_place(findings, AFFECTED, node, NULL);
}

void findings_touch(struct fm_findings *findings, const struct fm_node *node)
{
    add_place(findings, TOUCHED, node, NULL);
}

static void explain(struct fm_findings *findings, const char *code)
{
    struct entry *entry = newest(findings);
    size_t count = 0;
    for (; entry && entry->finding.explains[count]; count++)
        if (strcmp(entry->finding.explains[count], code) == 0)
            return;
    const char **codes = arena_alloc(&findings->arena, (count + 2) * sizeof *codes);
    if (!succeeded(findings, codes) || !entry)
        return;
    memcpy(codes, entry->finding.explains, count * sizeof *codes);
    codes[count] = code;
    entry->finding.explains = codes;
}

void findings_set_aside(struct fm_findings *findings, struct effect **list, bool with_advice)
{
    const struct entry *entry = newest(findings);
    while (*list)
        list = &(*list)->next;
    *list = entry ? arena_alloc(&findings->arena, sizeof **list) : NULL;
    if (entry && succeeded(findings, *list))
        **list = (struct effect){entry->finding.code, keep_copy(findings, entry->finding.message),
                                 .advice = with_advice ? entry->finding.advice : NULL};
}

void findings_take_in(struct fm_findings *findings, const struct effect *list, const char *joint)
{
    for (const struct effect *effect = list; effect; effect = effect->next) {
        explain(findings, effect->code);
        if (joint)
            fm_findings_append(findings, "%s%s", joint, effect->message);
        if (effect->advice)
            fm_findings_advise(findings, "%s", effect->advice);
    }
}

void fm_findings_at_link(struct fm_findings *findings, const struct fm_port *port)
{
    fm_findings_at_port(findings, port);
    if (port->peer)
        fm_findings_at_port(findings, port->peer);
}

void fm_findings_at(struct fm_findings *findings, const char *node, uint64_t guid,
                    uint64_t port_guid, int port)
{
    struct entry *entry = newest(findings);
    struct fm_place place = {NULL, node, guid, port_guid, port, FM_UNKNOWN, .label = node};
    if (entry)
        append_place(findings, &entry->finding.places, &entry->last_place, place);
}

void findings_locate(struct fm_findings *findings, const struct fm_place *place,
                     const char *location, const char *cable)
{
    /* The list owns its places, and only the public view of them is const. */
    struct fm_place *own = (struct fm_place *)place;
    own->location = location ? keep_copy(findings, location) : NULL;
    own->cable = cable ? keep_copy(findings, cable) : NULL;
}

void fm_findings_skip(struct fm_findings *findings, const char *rule, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct fm_skip skip = {keep_copy(findings, rule), keep_text(findings, format, args)};
    va_end(args);
    succeeded(findings, ARRAY_PUSH(findings->skips, skip));
}

void fm_findings_add_unread(struct fm_findings *findings, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = keep_text(findings, format, args);
    va_end(args);
    succeeded(findings, ARRAY_PUSH(findings->unread, text));
}

void fm_findings_add_gaps(struct fm_findings *findings, const struct fm_fabric *fabric)
{
    for (size_t i = 0; i < fm_fabric_gap_count(fabric); i++)
        fm_findings_add_unread(findings, "%s", fm_gap_label(fm_fabric_gap(fabric, i)).text);
}

void findings_revise(struct fm_findings *findings,
                     bool (*revise)(const struct fm_finding *finding, void *user), void *user)
{
    size_t kept = 0;
    for (size_t i = 0; i < findings->entries.count; i++) {
        struct entry *entry = findings->revised = &findings->entries.items[i];
        if (revise(&entry->finding, user))
            findings->entries.items[kept++] = *entry;
        else
            free(entry->message.items);
    }
    findings->revised = NULL;
    findings->entries.count = kept;
}

void fm_findings_filter(struct fm_findings *findings,
                        bool (*keep)(const struct fm_finding *finding, void *user), void *user)
{
    findings->silenced += findings->entries.count;
    findings_revise(findings, keep, user);
    findings->silenced -= findings->entries.count;
}

size_t fm_findings_silenced(const struct fm_findings *findings)
{
    return findings->silenced;
}

static int worst_first(const void *left, const void *right)
{
    const struct entry *a = left;
    const struct entry *b = right;
    int order = COMPARE(b->finding.severity, a->finding.severity);
    return order ? order : COMPARE(a->sequence, b->sequence);
}

bool fm_findings_finish(struct fm_findings *findings, struct fm_error *error)
{
    ARRAY_SORT(findings->entries, worst_first);
    return !findings->out_of_memory || fm_fail_memory(error);
}

const struct fm_finding *fm_findings_get(const struct fm_findings *findings, size_t index)
{
    return index < findings->entries.count ? &findings->entries.items[index].finding : NULL;
}

const struct fm_skip *fm_findings_skipped(const struct fm_findings *findings, size_t index)
{
    return index < findings->skips.count ? &findings->skips.items[index] : NULL;
}

const char *fm_findings_unread(const struct fm_findings *findings, size_t index)
{
    return index < findings->unread.count ? findings->unread.items[index] : NULL;
}

size_t fm_findings_count(const struct fm_findings *findings, enum fm_severity severity)
{
    size_t count = 0;
    for (size_t i = 0; i < findings->entries.count; i++)
        count += findings->entries.items[i].finding.severity == severity;
    return count;
}

bool fm_findings_pass(const struct fm_findings *findings)
{
    return !findings->out_of_memory && !findings->unread.count &&
           !fm_findings_count(findings, FM_SEVERITY_ERROR) &&
           !fm_findings_count(findings, FM_SEVERITY_WARNING);
}
