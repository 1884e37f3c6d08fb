#include "model/plan.h"

#include <stdlib.h>
#include <string.h>

struct fm_plan *fm_plan_new(struct fm_error *error)
{
    struct fm_plan *plan = calloc(1, sizeof *plan);
    if (!plan)
        fm_fail_memory(error);
    return plan;
}

void fm_plan_free(struct fm_plan *plan)
{
    if (!plan)
        return;
    free(plan->cables.items);
    free(plan->remarks.items);
    arena_free(&plan->arena);
    free(plan);
}

static const char *keep_format(struct fm_plan *plan, const char *format, ...) FM_PRINTF(2);
static const char *keep_format(struct fm_plan *plan, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = arena_format_clean(&plan->arena, format, args);
    va_end(args);
    return text;
}

struct plan_source *plan_add_source(struct fm_plan *plan, const char *file, const char *sheet,
                                    struct fm_error *error)
{
    struct plan_source *source = arena_alloc(&plan->arena, sizeof *source);
    const char *name =
        sheet ? keep_format(plan, "%s[%s]", file, sheet) : keep_format(plan, "%s", file);
    if (!source || !name) {
        fm_fail_memory(error);
        return NULL;
    }
    source->name = name;
    return source;
}

static bool keep(struct fm_plan *plan, const char **text)
{
    if (!*text)
        return true;
    char *copy = arena_copy_text(&plan->arena, *text, strnlen(*text, PLAN_MAX_NAME));
    *text = copy ? fm_text_clean(copy) : NULL;
    return copy != NULL;
}

bool plan_add_cable(struct fm_plan *plan, struct plan_cable cable, struct fm_error *error)
{
    if (plan->cables.count == PLAN_MAX_CABLES)
        return fm_fail_at(error, cable.source->name, cable.row, "a plan holds at most %d cables",
                          PLAN_MAX_CABLES);
    for (struct plan_end *end = cable.ends; end < cable.ends + 2; end++) {
        if (strlen(end->node) > PLAN_MAX_NAME)
            return fm_fail_at(error, cable.source->name, cable.row,
                              "'%.40s...' is too long for a node's name", end->node);
        if (!keep(plan, &end->node) || !keep(plan, &end->device) || !keep(plan, &end->location) ||
            !keep(plan, &end->file_id) || !keep(plan, &end->label))
            return fm_fail_memory(error);
    }
    return (keep(plan, &cable.id) && ARRAY_PUSH(plan->cables, cable)) || fm_fail_memory(error);
}

bool plan_add_remark(struct fm_plan *plan, bool incomplete, struct fm_error *error,
                     const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct plan_remark remark = {arena_format_clean(&plan->arena, format, args), incomplete};
    va_end(args);
    return (remark.text && ARRAY_PUSH(plan->remarks, remark)) || fm_fail_memory(error);
}

bool gap_may_hide_cable(const struct fm_gap *gap)
{
    return gap->attribute == FM_ATTR_NODE_INFO ||
           (gap->attribute == FM_ATTR_PORT_INFO && !(gap->port && gap->port->peer));
}

struct fm_label plan_row_label(const struct plan_cable *cable)
{
    /* Of a long path, the end says more. */
    const char *name = cable->source->name;
    if (strlen(name) > PLAN_MAX_NAME)
        name += strlen(name) - PLAN_MAX_NAME;
    return cable->row ? fm_label_format("%s:%u", name, cable->row) : fm_label_format("%s", name);
}
