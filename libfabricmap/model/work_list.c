#include "model/work_list.h"

#include <stdlib.h>

void fm_cabling_free(struct fm_cabling *cabling)
{
    if (!cabling)
        return;
    HASH_CLEAR(hh, cabling->by_key);
    free(cabling->work.items);
    free(cabling->inferences.items);
    free(cabling->labels.items);
    arena_free(&cabling->arena);
    free(cabling);
}

size_t fm_cabling_remaining(const struct fm_cabling *cabling)
{
    return cabling->work.count;
}

bool work_list_finish(struct fm_cabling *cabling)
{
    for (size_t i = 0; i < cabling->work.count; i++) {
        struct work_item *item = &cabling->work.items[i];
        HASH_ADD_KEYPTR(hh, cabling->by_key, item->key, strlen(item->key), item);
        if (!HASH_ADDED(item))
            return false;
    }
    return true;
}

const struct work_item *work_list_find(const struct fm_cabling *cabling, const char *key)
{
    const struct work_item *item;
    HASH_FIND_STR(cabling->by_key, key, item);
    return item;
}

struct fm_label cable_id_words(const char *id)
{
    return id ? fm_label_format("cable %s from ", id) : (struct fm_label){""};
}
