#include "model/node_search.h"

#include "base/hash.h"
#include "base/input.h"

#include <private/panel.h>
#include <private/patterns.h>

#include <stdlib.h>
#include <string.h>

enum { LISTED_ABSENT = 4 };

struct absent_name {
    UT_hash_handle hh;
};

void port_set_merge(struct port_set *into, const struct port_set *from)
{
    for (size_t i = 0; i < COUNT_OF(into->bits); i++)
        into->bits[i] |= from->bits[i];
    into->whole |= from->whole;
}

void absent_names_free(struct absent_names *absent)
{
    HASH_CLEAR(hh, absent->table);
    free(absent->list.items);
    arena_free(&absent->arena);
}

bool absent_names_have(const struct absent_names *absent, const char *name)
{
    struct absent_name *entry;
    HASH_FIND_STR(absent->table, name, entry);
    return entry != NULL;
}

static bool add_absent(struct absent_names *absent, const char *name)
{
    absent->mentions++;
    if (absent_names_have(absent, name))
        return true;
    struct absent_name *entry = arena_alloc(&absent->arena, sizeof *entry);
    name = arena_copy_text(&absent->arena, name, strlen(name));
    if (!entry || !name)
        return false;
    HASH_ADD_KEYPTR(hh, absent->table, name, strlen(name), entry);
    return HASH_ADDED(entry) && ARRAY_PUSH(absent->list, name);
}

struct fm_label absent_names_label(const struct absent_names *absent,
                                   const struct fm_fabric *fabric)
{
    size_t count = absent->list.count;
    struct fm_label names = {""};
    for (size_t i = 0; i < count && i < LISTED_ABSENT; i++) {
        const char *separator = i + 1 == count ? " and " : ", ";
        names = fm_label_format("%s%s%.40s", names.text, i ? separator : "", absent->list.items[i]);
    }
    if (count > LISTED_ABSENT)
        names = fm_label_format("%s and %zu more", names.text, count - LISTED_ABSENT);
    if (!count)
        return names;
    return fm_label_format("%s %s not in %s", fm_text_clean(names.text), count == 1 ? "is" : "are",
                           fm_fabric_gap_count(fabric) ? "what could be read" : "the fabric");
}

static bool fail_no_node(const struct fm_fabric *fabric, const char *text, struct fm_error *error)
{
    return fm_fail(error, FM_ERROR_INPUT,
                   "no node%s has the name, LID or GUID '%.200s'; 'fabricmap links' lists them",
                   fm_fabric_gap_count(fabric) ? " that could be read" : "", text);
}

/* One item of a list: "leaf[01-16] port 3,41-44" has the ports "3,41-44". */
struct item {
    const struct node_search *search;
    const char *ports; /* NULL for the whole node */
    bool found, failed;
    bool present; /* the name that is being looked up */
    struct fm_error *error;
};

/* "3", "19/1" or "41-44". Messages write "37 (panel 19/1)", which may be given back. */
static bool add_ports(const struct fm_node *node, char *text, struct port_set *set,
                      struct fm_error *error)
{
    char *remark = strstr(text, " (panel ");
    if (remark)
        *remark = '\0';
    char *dash = *text ? strchr(text + 1, '-') : NULL;
    if (dash)
        *dash = '\0';
    unsigned least = node->type != FM_NODE_SWITCH;
    unsigned first, last;
    if (!port_number_parse(node, text, least, &first, error) ||
        !port_number_parse(node, dash ? dash + 1 : text, first, &last, error))
        return false;
    for (unsigned number = first; number <= last; number++)
        set->bits[number / 64] |= UINT64_C(1) << number % 64;
    return first <= last ||
           fm_fail(error, FM_ERROR_INPUT, "port %s comes after port %s", text, dash + 1);
}

static void take_node(const struct fm_node *node, void *user)
{
    struct item *item = user;
    const struct node_search *search = item->search;
    struct port_set set = {.whole = !item->ports};
    struct fm_node model = *node;
    const struct fm_fabric *fabric = search->directory->fabric;
    if (!fabric || node->index >= fm_fabric_node_count(fabric))
        model.port_count = FM_MAX_PORT;
    for (const char *list = item->ports; list && !item->failed;)
        if (!add_ports(&model, pattern_next(&list).text, &set, search->absent ? item->error : NULL))
            item->failed = search->absent != NULL;
    item->found = true;
    item->present |= search->found(node, &set, search->user);
}

static void note_if_absent(struct item *item, const char *name)
{
    const struct node_search *search = item->search;
    if (!item->present && search->absent && !add_absent(search->absent, name))
        search->directory->out_of_memory = true;
    item->present = false;
}

static bool take_literal(struct item *item, const char *name)
{
    if (!directory_find_literal(item->search->directory, name, take_node, item))
        return false;
    note_if_absent(item, name);
    return true;
}

static bool take_name(const char *name, void *user)
{
    struct item *item = user;
    (strpbrk(name, "*?[") ? directory_find_pattern
                          : directory_find_literal)(item->search->directory, name, take_node, item);
    note_if_absent(item, name);
    return !item->failed;
}

static bool is_ports(const char *text)
{
    size_t length = strspn(text, "0123456789/-");
    return is_panel_text(text) ||
           (length && (!text[length] || strncmp(text + length, " (panel ", 8) == 0));
}

/* Where the ports of "leaf01 port 3" begin, and *word its " port"; NULL if it names none. */
static char *find_ports(char *name, char **word)
{
    *word = NULL;
    for (char *at = name; (at = strcasestr(at, " port")); at++)
        *word = at;
    if (!*word)
        return NULL;
    char *ports = *word + strlen(" port");
    ports += *ports == 's';
    return *ports == ' ' && ports[1] ? ports + strspn(ports, " ") : NULL;
}

/* Takes an item off a list that may be changed. After " port 3", numbers are ports, not LIDs. */
static char *cut_item(char **list)
{
    char *item = *list;
    char *end = item + pattern_item_length(item);
    bool has_more = *end;
    char *word;
    *end = '\0';
    for (bool has_ports = find_ports(item, &word); has_ports && has_more;) {
        const char *rest = end + 1;
        if (!is_ports(pattern_next(&rest).text))
            break;
        *end = ',';
        end += 1 + pattern_item_length(end + 1);
        has_more = *end;
        *end = '\0';
    }
    *list = has_more ? end + 1 : NULL;
    return text_trim(item);
}

/* A name may itself hold commas, brackets or the word "port", so it is first tried as it stands. */
static bool search_item(const struct node_search *search, char **list, struct fm_error *error)
{
    struct item item = {search, search->ports, .error = error};
    if (take_literal(&item, *list)) {
        *list = NULL;
        return !item.failed;
    }
    char *name = cut_item(list);
    if (take_literal(&item, name))
        return !item.failed;
    char *word;
    const char *ports = find_ports(name, &word);
    if (ports) {
        item.ports = ports;
        *word = '\0';
    }
    if (ports && take_literal(&item, name))
        return !item.failed;

    /* A set that no fabric could fill stands for any number in it, not for each. */
    if (pattern_name_count(name) > FM_MAX_NODES)
        take_name(name, &item);
    else
        pattern_expand(name, take_name, &item);
    bool may_be_absent = search->all_may_be_absent && *name && pattern_name_count(name) > 0;
    return !item.failed && (item.found || !search->absent || may_be_absent ||
                            fail_no_node(search->directory->fabric, name, error));
}

bool search_nodes(const struct node_search *search, const char *nodes, struct fm_error *error)
{
    char *copy = strdup(nodes);
    bool ok = copy || fm_fail_memory(error);
    for (char *list = copy; ok && list;)
        ok = search_item(search, &list, error);
    free(copy);
    return search->directory->out_of_memory ? fm_fail_memory(error) : ok;
}
