#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <errno.h>

#include "agent/channel.h"

/* Several times what the pipe holds. */
#define MANY 6000

static void identities_arrive_whole_and_in_order_through_a_pipe_that_fills(void **state)
{
    struct tl_channel channel TL_CLEANUP(tl_channel_close) = {.receiving = -1, .sending = -1};
    struct tl_identity_event identity;
    uint32_t received = 0;

    (void)state;
    assert_int_equal(tl_channel_open(&channel), 0);
    for (uint32_t number = 1; number <= MANY; number++)
        tl_channel_send(&channel, &(struct tl_identity_event){.identity = number, .pod = "api"});
    tl_channel_begin(&channel);
    assert_true(tl_channel_await(&channel));

    for (int round = 0; round < MANY && received < MANY; round++) {
        while (tl_channel_receive(&channel, &identity) > 0) {
            assert_int_equal(identity.identity, ++received);
            assert_string_equal(identity.pod, "api");
        }
        tl_channel_flush(&channel);
    }
    assert_int_equal(received, MANY);
    assert_int_equal(tl_channel_receive(&channel, &identity), 0);
    tl_channel_end(&channel);
    assert_int_equal(tl_channel_receive(&channel, &identity), -EPIPE);
}

static void an_identity_is_not_taken_for_the_word_to_begin(void **state)
{
    struct tl_channel channel TL_CLEANUP(tl_channel_close) = {.receiving = -1, .sending = -1};

    (void)state;
    assert_int_equal(tl_channel_open(&channel), 0);
    tl_channel_send(&channel, &(struct tl_identity_event){.identity = 1});
    tl_channel_end(&channel);
    assert_false(tl_channel_await(&channel));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(identities_arrive_whole_and_in_order_through_a_pipe_that_fills),
        cmocka_unit_test(an_identity_is_not_taken_for_the_word_to_begin),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
