/* Walks over an ARRAY, which must not grow meanwhile. */
#ifndef PRIVATE_EACH_H
#define PRIVATE_EACH_H

#define IS_IN_ARRAY(at, array) ((at) && (at) < (array).items + (array).count)

/* `item` points at each element in turn. */
#define FOR_EACH_ITEM(item, array)                                                                 \
    for (__typeof__(*(array).items) *item = (array).items; IS_IN_ARRAY(item, array); item++)

/* For an array of pointers: `item` is each of them in turn. */
#define FOR_EACH_POINTER(item, array)                                                              \
    for (__typeof__(**(array).items) *item, **item##_at = (array).items;                           \
         IS_IN_ARRAY(item##_at, array) && (item = *item##_at, 1); item##_at++)

#endif
