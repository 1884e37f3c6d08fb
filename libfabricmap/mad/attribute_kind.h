/* The table of attributes, and the keys by which a fabric keeps their bytes and their gaps. */
#ifndef MAD_ATTRIBUTE_KIND_H
#define MAD_ATTRIBUTE_KIND_H

#include <fabricmap/fabric.h>

/*
 * An attribute, and above it a selector. The selector tells apart things that travel as one
 * attribute, such as a vendor's registers. Most have none, so an enum fm_attribute is itself a key.
 */
typedef uint64_t attribute_key;
#define ATTRIBUTE_KEY(attribute, selector) ((attribute_key)(selector) << 32 | (attribute))
#define KEY_ATTRIBUTE(key) ((enum fm_attribute)(uint32_t)(key))
#define KEY_SELECTOR(key) ((uint32_t)((key) >> 32))

struct attribute_kind {
    attribute_key key;
    const char *name;
    enum fm_part part; /* 0 if no part of a fabric holds it */
    uint16_t kept;     /* how many bytes of a reply a scan keeps, if not all */
    /* Decoders trust a stored length to be within these, and a multiple of unit. 0 is no limit. */
    uint16_t least, most, unit;
    bool numbered; /* the row stands for every sensor or fan in the lower half of its selector */
};

/* For a key that this release does not know, a row with no name and no part. */
const struct attribute_kind *attribute_kind_of(attribute_key key);

struct fm_label attribute_key_label(attribute_key key);
bool attribute_length_is_valid(attribute_key key, size_t length);

#endif
