/* The page in page/, which the build joins into the text before and after its data. */
#ifndef REPORT_PAGE_H
#define REPORT_PAGE_H

extern const unsigned char page_before_data[];
extern const unsigned char page_after_data[];

#endif
