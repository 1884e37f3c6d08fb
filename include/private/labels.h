/* Short texts: putting lists and counts into words, and taking lists apart. */
#ifndef PRIVATE_LABELS_H
#define PRIVATE_LABELS_H

#include <fabricmap/mad.h>
#include <fabricmap/text.h>

#include <string.h>

/* False if either is NULL. */
static inline bool same_text(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

/* The separator goes only between two texts that are not empty. */
static inline void label_append(struct fm_label *label, const char *separator, const char *text)
{
    if (*text)
        *label = fm_label_format("%s%s%s", label->text, *label->text ? separator : "", text);
}

/* "1 port", "2 ports" or "3 switches" */
static inline struct fm_label count_label(uint64_t count, const char *noun)
{
    const char *ending = strstr(noun, "switch") ? "es" : "s";
    return fm_label_format("%ju %s%s", (uintmax_t)count, noun, count == 1 ? "" : ending);
}

/* Takes the text before the next comma off a list, which becomes NULL after its last item. */
static inline struct fm_label take_item(const char **list)
{
    const char *item = *list;
    size_t length = strcspn(item, ",");
    *list = item[length] ? item + length + 1 : NULL;
    return fm_label_format("%.*s", (int)length, item);
}

/* A node description of up to 64 bytes, with a blank for each that is not printable ASCII. */
static inline struct fm_label ascii_description(const uint8_t *bytes)
{
    struct fm_label label = {""};
    for (size_t i = 0; bytes && i < FM_SMP_DATA_SIZE && bytes[i]; i++)
        label.text[i] = (char)(bytes[i] >= ' ' && bytes[i] <= '~' ? bytes[i] : ' ');
    return label;
}

#endif
