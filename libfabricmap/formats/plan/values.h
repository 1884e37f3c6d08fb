/* Text, GUIDs and rates as people write them in plans. */
#ifndef FORMATS_PLAN_VALUES_H
#define FORMATS_PLAN_VALUES_H

#include "model/plan.h"

#define NOT_UTF8_CAUSE "is not UTF-8; save it as CSV UTF-8 or xlsx, or name its encoding"

/* Whether text matches one of these shell patterns, in any letter case. They end with NULL. */
bool cell_is_one_of(const char *text, const char *const *patterns);

/* Refuses text that is not UTF-8, since it would match no node. Takes NULL. */
bool plan_text_check(const char *text, struct fm_error *error);

/* Programs that hold numbers as reals write 21 as "21.0". */
void skip_zero_fraction(char **at);

/* "0x" and digits, or all 16 digits, which may be grouped by colons. */
bool plan_guid_parse(const char *text, uint64_t *guid);

/* As stated_rate_parse, and also the "4x?" of an exported plan. */
bool plan_rate_parse(const char *text, struct stated_rate *rate);

#endif
