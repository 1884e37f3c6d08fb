#include "check/cabling/node_index.h"

#include "model/planes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The first byte of a key. */
enum key_kind {
    KEY_GUID = 'g',
    KEY_NAME = 'n',
    KEY_ALIAS = 'a',
    KEY_NAME_WITHOUT_DOMAIN = 'd',
    KEY_FILE_ID = 'f',
    KEY_HOST = 'h',
    KEY_HOST_WITHOUT_DOMAIN = 'i',
};

static void fold_into(char *out, size_t size, const char *name)
{
    size_t length = 0;
    for (name += strspn(name, " "); *name && length < size - 1; name++)
        if (*name != ' ' || (name[1] && name[1] != ' '))
            out[length++] = (char)tolower((unsigned char)*name);
    out[length] = '\0';
}

struct fm_label name_fold(const char *name)
{
    struct fm_label folded;
    fold_into(folded.text, sizeof folded.text, name);
    return folded;
}

static struct fm_label key_of(enum key_kind kind, const char *name)
{
    struct fm_label key;
    key.text[0] = (char)kind;
    fold_into(key.text + 1, sizeof key.text - 1, name);
    return key;
}

/* "node7 mlx5_0" for "node7.example.org mlx5_0"; empty if there is no domain. */
static struct fm_label without_domain(const char *name)
{
    int length = (int)strcspn(name, ". ");
    if (name[length] != '.' || !isalpha((unsigned char)name[length + 1]))
        return (struct fm_label){""};
    return fm_label_format("%.*s%s", length, name, name + strcspn(name, " "));
}

static struct namesakes *find(const struct node_index *index, enum key_kind kind, const char *name)
{
    return dictionary_find(&index->groups, key_of_text(key_of(kind, name).text));
}

static bool add(struct node_index *index, enum key_kind kind, const char *name,
                const struct fm_node *node)
{
    if (!name || !*name)
        return true;
    struct namesakes *group = dictionary_enter(&index->groups, &index->arena,
                                               key_of_text(key_of(kind, name).text), sizeof *group);
    if (group && group->first && group->first->node == node)
        return true;
    struct namesake *member = arena_alloc(&index->arena, sizeof *member);
    if (!member || !group)
        return false;
    *member = (struct namesake){node, group, group->first, index->by_node[node->index]};
    group->first = index->by_node[node->index] = member;
    group->count++;
    return true;
}

static bool add_alias(struct node_index *index, const char *name, const struct fm_node *node)
{
    return add(index, KEY_ALIAS, name, node) &&
           add(index, KEY_NAME_WITHOUT_DOMAIN, without_domain(name).text, node);
}

/* What lies inside one of a node's names: its host, or its managed-switch name and chip. */
static bool add_parts(struct node_index *index, const char *name, const struct fm_node *node)
{
    struct fm_node named = *node;
    named.name = name;
    struct fm_label host = fm_node_host(&named);
    if (!add(index, KEY_NAME_WITHOUT_DOMAIN, without_domain(name).text, node))
        return false;
    if (!is_switch(node))
        return fm_node_has_factory_name(&named) ||
               (add(index, KEY_HOST, host.text, node) &&
                add(index, KEY_HOST_WITHOUT_DOMAIN, without_domain(host.text).text, node));
    if (strcmp(host.text, name) == 0)
        return true;
    const char *chip = strchr(strchr(name, ':'), '/');
    if (!chip || strcmp(chip, "/U1") == 0)
        return add_alias(index, host.text, node);
    return add_alias(index, fm_label_format("%s %s", host.text, chip + 1).text, node);
}

static bool add_guid(struct node_index *index, uint64_t guid, const struct fm_node *node)
{
    return !guid || add(index, KEY_GUID, fm_guid_label(guid).text, node);
}

/* A plan may call an XDR switch by any of its chips. */
static bool add_chips(struct node_index *index, const struct fm_node *node)
{
    const struct node_planes *planes = is_switch(node) ? planes_of(node) : NULL;
    bool ok = true;
    for (unsigned plane = 0; ok && planes && planes->count > 1 && plane < FM_PLANES; plane++) {
        const struct fm_node *chip = planes->nodes[plane];
        ok =
            !chip || (add(index, KEY_ALIAS, chip->name, node) && add_guid(index, chip->guid, node));
    }
    return ok;
}

static bool add_node(struct node_index *index, const struct fm_node *node)
{
    bool ok = add(index, KEY_NAME, node->name, node) && add_parts(index, node->name, node) &&
              add(index, KEY_FILE_ID, node->file_id, node) && add_guid(index, node->guid, node) &&
              add_chips(index, node);
    for (unsigned number = 1; !is_switch(node) && number <= node->port_count; number++)
        ok = ok && add_guid(index, fm_node_port(node, number)->guid, node);
    if (!ok || !node->description || strcmp(node->description, node->name) == 0)
        return ok;
    /* A name map has renamed it, and the plan may use either name. */
    struct fm_label description = fm_label_format("%s", node->description);
    fm_text_clean(description.text);
    return add(index, KEY_ALIAS, description.text, node) &&
           add_parts(index, description.text, node);
}

bool node_index_build(struct node_index *index, const struct fm_fabric *fabric)
{
    size_t count = fm_fabric_node_count(fabric);
    *index = (struct node_index){.by_node = calloc(count + 1, sizeof *index->by_node)};
    bool ok = index->by_node != NULL;
    /* Backwards, so that each group lists its nodes in the fabric's order. */
    while (ok && count)
        ok = add_node(index, fm_fabric_node(fabric, --count));
    return ok;
}

void node_index_free(struct node_index *index)
{
    dictionary_clear(&index->groups);
    free(index->by_node);
    arena_free(&index->arena);
}

const struct namesakes *nodes_with_guid(const struct node_index *index, uint64_t guid)
{
    return guid ? find(index, KEY_GUID, fm_guid_label(guid).text) : NULL;
}

static const struct namesakes *by_name_or_alias(const struct node_index *index, const char *name)
{
    const struct namesakes *group = find(index, KEY_NAME, name);
    return group ? group : find(index, KEY_ALIAS, name);
}

/* A domain may be lacking on one side, but two different domains never match. */
const struct namesakes *nodes_named(const struct node_index *index, const char *name)
{
    const struct namesakes *group = by_name_or_alias(index, name);
    if (!group)
        group = find(index, KEY_NAME_WITHOUT_DOMAIN, name);
    return group ? group : by_name_or_alias(index, without_domain(name).text);
}

const struct namesakes *nodes_with_file_id(const struct node_index *index, const char *id)
{
    return id ? find(index, KEY_FILE_ID, id) : NULL;
}

const struct namesakes *adapters_of_host(const struct node_index *index, const char *host)
{
    const struct namesakes *group = find(index, KEY_HOST, host);
    if (!group)
        group = find(index, KEY_HOST_WITHOUT_DOMAIN, host);
    return group ? group : find(index, KEY_HOST, without_domain(host).text);
}

bool namesakes_include(const struct node_index *index, const struct namesakes *group,
                       const struct fm_node *node)
{
    const struct namesake *member = index->by_node[node->index];
    while (member && member->group != group)
        member = member->next_of_node;
    return member != NULL;
}
