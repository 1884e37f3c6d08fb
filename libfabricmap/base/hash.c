#include "base/hash.h"

unsigned hash_bytes(const void *key, size_t length)
{
    unsigned value;
    HASH_JEN(key, length, value);
    return value;
}
