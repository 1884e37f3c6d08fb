/* Numbers and names, to and from text. */
#ifndef FABRICMAP_TEXT_H
#define FABRICMAP_TEXT_H

#include <fabricmap/api.h>

FM_BEGIN_DECLS

/* Short text returned by value, for use as printf("%s", fm_guid_label(guid).text). */
struct fm_label {
    char text[256];
};

/* As printf does. Text that does not fit is cut off. */
struct fm_label fm_label_format(const char *format, ...) FM_PRINTF(1);

/* "0x" and 16 digits. */
struct fm_label fm_guid_label(uint64_t guid);

/*
 * Parses all of text as a number from min to max: no sign, blank or suffix. base is as for
 * strtoull, except that base 10 also takes "0x". With any other text it returns false and leaves
 * *value alone.
 */
bool fm_number_parse(const char *text, int base, uint64_t min, uint64_t max, uint64_t *value);

/*
 * Makes text safe to show, in place: each byte of a control character, a direction override or
 * invalid UTF-8 becomes '?'. Returns text.
 */
char *fm_text_clean(char *text);

/* Orders names as people do: letter case aside, and "leaf2" before "leaf10". */
int fm_name_compare(const char *a, const char *b);

FM_END_DECLS
#endif
