/* Records that hold a block of a table. */
#include "classic/queries/sa_print.h"

enum { BLOCK_START = 8, FIRST_MULTICAST_LID = 0xc000, ROW = 16 };

#define LFT_BLOCK FIELD(2, 0, 16)
#define MFT_BLOCK FIELD(2, 7, 9)

static unsigned entry(const struct sa_view *view, unsigned index, unsigned bits)
{
    return (unsigned)fm_field_get(view->record + BLOCK_START, FIELD(0, index * bits, bits));
}

/* Entries first, first + step and so on. True if they went out as JSON, so no text is wanted. */
static bool put_entries(const struct sa_view *view, const char *key, unsigned bits, unsigned first,
                        unsigned step, unsigned count)
{
    if (!view->cli->json)
        return false;
    fm_json_array(view->cli->json, key);
    for (unsigned i = 0; i < count; i++)
        fm_json_integer(view->cli->json, NULL, entry(view, first + i * step, bits));
    fm_json_end(view->cli->json);
    return true;
}

static void print_row(const struct sa_view *view, const char *label, unsigned bits, unsigned first,
                      unsigned step)
{
    printf("\t\t%s:", label);
    for (unsigned i = 0; i < ROW; i++)
        printf("%2u|", entry(view, first + i * step, bits));
    putchar('\n');
}

static void print_sl_to_vl(const struct sa_view *view)
{
    if (put_entries(view, "VL", 4, 0, 1, ROW))
        return;
    fputs("\t\tSL:", stdout);
    for (unsigned sl = 0; sl < ROW; sl++)
        printf("%2u|", sl);
    putchar('\n');
    print_row(view, "VL", 4, 0, 1);
}

static void print_arbitration(const struct sa_view *view)
{
    if (put_entries(view, "VL", 8, 0, 2, 32) && put_entries(view, "Weight", 8, 1, 2, 32))
        return;
    for (unsigned first = 0; first < 64; first += 2 * ROW) {
        print_row(view, "VL    ", 8, first, 2);
        print_row(view, "Weight", 8, first + 1, 2);
    }
}

static void print_pkeys(const struct sa_view *view)
{
    if (put_entries(view, "PKeys", 16, 0, 1, 32))
        return;
    puts("\t\tPKey Table:");
    for (unsigned i = 0; i < 32; i++)
        printf("%s0x%04x%s", i % 8 ? " " : "\t\t", entry(view, i, 16), i % 8 == 7 ? "\n" : "");
    putchar('\n');
}

static void print_lft(const struct sa_view *view)
{
    if (put_entries(view, "Ports", 8, 0, 1, 64))
        return;
    unsigned first = 64 * (unsigned)fm_field_get(view->record, LFT_BLOCK);
    puts("\t\tLFT:\n\t\tLID\tPort Number");
    for (unsigned i = 0; i < 64; i++)
        printf("\t\t%u\t%u\n", first + i, entry(view, i, 8));
    putchar('\n');
}

static void print_mft(const struct sa_view *view)
{
    if (put_entries(view, "PortMasks", 16, 0, 1, 32))
        return;
    unsigned first = FIRST_MULTICAST_LID + 32 * (unsigned)fm_field_get(view->record, MFT_BLOCK);
    puts("\t\tMFT:\n\t\tMLID\tPort Mask");
    for (unsigned i = 0; i < 32; i++)
        printf("\t\t0x%04x\t0x%04x\n", first + i, entry(view, i, 16));
    putchar('\n');
}

const struct sa_format sl_to_vl_format = {"SL2VLTableRecord dump:", 27,
                                          (const struct sa_line[]){
                                              {"LID", DECIMAL, FIELD(0, 0, 16), 0},
                                              {"InPort", DECIMAL, FIELD(2, 0, 8), 0},
                                              {"OutPort", DECIMAL, FIELD(3, 0, 8), 0},
                                              {0},
                                          },
                                          print_sl_to_vl};

const struct sa_format pkey_format = {"PKeyTableRecord dump:", 27,
                                      (const struct sa_line[]){
                                          {"LID", DECIMAL, FIELD(0, 0, 16), 0},
                                          {"Port", DECIMAL, FIELD(4, 0, 8), 0},
                                          {"Block", SWAPPED, FIELD(2, 0, 16), 0},
                                          {0},
                                      },
                                      print_pkeys};

const struct sa_format arbitration_format = {"VLArbTableRecord dump:", 27,
                                             (const struct sa_line[]){
                                                 {"LID", DECIMAL, FIELD(0, 0, 16), 0},
                                                 {"Port", DECIMAL, FIELD(2, 0, 8), 0},
                                                 {"Block", DECIMAL, FIELD(3, 0, 8), 0},
                                                 {0},
                                             },
                                             print_arbitration};

const struct sa_format lft_format = {"LFT Record dump:", 27,
                                     (const struct sa_line[]){
                                         {"LID", DECIMAL, FIELD(0, 0, 16), 0},
                                         {"Block", DECIMAL, FIELD(2, 0, 16), 0},
                                         {0},
                                     },
                                     print_lft};

const struct sa_format mft_format = {"MFT Record dump:", 27,
                                     (const struct sa_line[]){
                                         {"LID", DECIMAL, FIELD(0, 0, 16), 0},
                                         {"Position", DECIMAL, FIELD(2, 0, 4), 0},
                                         {"Block", DECIMAL, FIELD(2, 7, 9), 0},
                                         {0},
                                     },
                                     print_mft};
