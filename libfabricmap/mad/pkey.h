#ifndef MAD_PKEY_H
#define MAD_PKEY_H

/* A P_Key is a partition and a bit. Two ports can talk only if one of them is a full member. */
enum { PKEY_PARTITION = 0x7fff, PKEY_FULL_MEMBER = 0x8000, DEFAULT_PKEY = 0xffff };

#endif
