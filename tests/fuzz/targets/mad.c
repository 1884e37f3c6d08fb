/* Replies, and everything that decodes their attributes. */
#include "fuzz/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct fm_reply reply = {.size = sizeof reply};
    if (!fm_mad_parse(data, size, &reply, NULL))
        return 0;
    REQUIRE(reply.data + reply.record_count * reply.record_size <= data + size);
    fputs(fm_status_label(reply.status).text, fuzz_sink());
    if (FM_ATTRIBUTE_CLASS(reply.attribute) == FM_CLASS_SA)
        return 0;
    fputs(fm_rate_label(fm_rate_active(reply.data, reply.data, reply.data)).text, fuzz_sink());
    struct fm_dump dump = {reply.attribute, reply.modifier, reply.data};
    fm_dump_print(fuzz_sink(), "", &dump);
    return 0;
}
