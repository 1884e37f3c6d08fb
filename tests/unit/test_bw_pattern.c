#include "rdma/bw/verbs/pattern.h"
#include "support/testing.h"

#include <string.h>

static uint8_t bytes[65537 + 1];

TEST(every_length_checks_and_no_byte_beyond_it_is_touched)
{
    for (size_t length = 1; length < 40; length++) {
        memset(bytes, 0xee, length + 1);
        pattern_fill(bytes, length, 5);
        assert_true(pattern_check(bytes, length, 5, &(struct mismatch){0}));
        assert_int_equal(bytes[length], 0xee);
    }
}

TEST(the_first_wrong_byte_is_named_and_all_are_counted)
{
    pattern_fill(bytes, 65537, 5);
    uint8_t right = bytes[40001];
    bytes[40001] ^= 1;
    bytes[65536] ^= 0x80;
    struct mismatch wrong;
    assert_false(pattern_check(bytes, 65537, 5, &wrong));
    assert_true(wrong.offset == 40001 && wrong.count == 2);
    assert_true(wrong.expected == right && wrong.found == (right ^ 1));
}

TEST(no_byte_of_a_spoiled_buffer_is_right)
{
    struct mismatch wrong;
    pattern_spoil(bytes, 65537, 5);
    assert_false(pattern_check(bytes, 65537, 5, &wrong));
    assert_int_equal(wrong.count, 65537);
}

TEST(stale_or_misplaced_data_is_wrong)
{
    struct mismatch wrong;
    pattern_fill(bytes, 65536, 5);
    assert_false(pattern_check(bytes, 65536, 5 + (1ULL << 42), &wrong));
    memcpy(bytes + 8192, bytes + 4096, 4096);
    assert_false(pattern_check(bytes, 65536, 5, &wrong));
    assert_in_range(wrong.offset, 8192, 8199);
}

/* Both ends compute it, so it is part of the protocol. */
TEST(the_pattern_is_the_same_on_every_host)
{
    pattern_fill(bytes, 8, 0);
    assert_memory_equal(bytes, "\xde\xb1\xf1\x8e\xbd\x79\x37\x9e", 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_length_checks_and_no_byte_beyond_it_is_touched),
        cmocka_unit_test(the_first_wrong_byte_is_named_and_all_are_counted),
        cmocka_unit_test(no_byte_of_a_spoiled_buffer_is_right),
        cmocka_unit_test(stale_or_misplaced_data_is_wrong),
        cmocka_unit_test(the_pattern_is_the_same_on_every_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
