/* Rates as iblinkinfo and .lst files write them. These work as the functions of cursor.h do. */
#ifndef FORMATS_LANE_RATE_H
#define FORMATS_LANE_RATE_H

#include <fabricmap/rate.h>

/* The lanes of "4x"; 0 for any other text. */
uint8_t take_width(char **at);

/* The speed whose one lane has this many Gb/s, as in "53.125" or "50"; or that of "FDR10". */
enum fm_speed take_lane_speed(char **at);

#endif
