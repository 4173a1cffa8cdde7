/* Reading pods and containers out of the names of cgroups. */
#include "property.h"

#include "agent/attach/pods.h"

#define UID "0f3b5a1c-77d2-4e09-b1aa-52c6e8d94f10"
#define UID_ "0f3b5a1c_77d2_4e09_b1aa_52c6e8d94f10"
#define OTHER_UID "11111111-2222-3333-4444-555555555555"
#define HASH "9c41d07be25a83f6410cd9e7b8a2f365"
#define ID HASH "00112233445566778899aabbccddeeff"
#define OTHER_ID HASH HASH
#define SLICE "/kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod" UID_ ".slice"

static void every_driver_and_runtime_is_understood(void **state)
{
    static const struct {
        const char *cgroups, *uid, *id;
    } cases[] = {
        {"0::/kubepods/besteffort/pod" UID "/" ID "\n", UID, ID},
        {"0::/kubepods/pod" UID "/crio-" ID "\n", UID, ID},
        {"0::/kubepods/burstable/pod" HASH "/" ID "\n", HASH, ID},
        {"0::" SLICE "/cri-containerd-" ID ".scope\n", UID, ID},
        {"0::" SLICE "/crio-" ID ".scope/container\n", UID, ID},
        {"0::" SLICE "/docker-" ID ".scope\n", UID, ID},
        {"0::" SLICE "/crio-conmon-" ID ".scope\n", UID, ""},
        {"0::/system.slice/kubepods-pod" UID_ ".slice:cri-containerd:" ID "\n", UID, ID},
        {"9:rdma:/\n4:cpu,cpuacct:" SLICE "/docker-" ID ".scope\n0::/init.scope\n", UID, ID},
        {"0::/../../pod" UID "/" ID "\n", UID, ID},
        {"0::/docker/" OTHER_ID "/kubepods/pod" UID "/" ID "\n", UID, ID},
        {"0::/kubepods/pod" UID "/" ID "/pod" OTHER_UID "/" OTHER_ID "\n", UID, ID},
        {"3:memory:/docker/" ID "\n", "", ID},
        {"0::/machine.slice/libpod-" ID ".scope\n", "", ID},
        {"0::/system.slice/podman.service\n", "", ""},
        {"0::/kubepods/pod" UID "0/" ID "0\n", "", ""},
        {"::\n:/.-:\n", "", ""},
        {"", "", ""},
    };

    (void)state;
    for (size_t i = 0; i < TL_COUNT(cases); i++) {
        struct tl_identity_event identity;
        bool found = tl_pods_parse_cgroups(tl_str_of(cases[i].cgroups), &identity);

        assert_string_equal(identity.pod_uid, cases[i].uid);
        assert_string_equal(identity.container_id, cases[i].id);
        assert_int_equal(found, cases[i].uid[0] || cases[i].id[0]);
    }
}

static void a_service_is_named_after_the_pods_workload(void **state)
{
    static const char *const cases[][2] = {
        {"cart-7d9f8b6c5d-x2x4z", "cart"},
        {"cart-api-5c689d88b-qwrtp", "cart-api"},
        {"edge-proxy-8kfzn", "edge-proxy"},
        {"report-29031840-b7m2q", "report"},
        {"search-12", "search"},
        {"edge-proxy", "edge-proxy"},
        {"8kfzn", "8kfzn"},
    };

    (void)state;
    for (size_t i = 0; i < TL_COUNT(cases); i++)
        assert_same_text(tl_pods_workload(tl_str_of(cases[i][0])), tl_str_of(cases[i][1]));
}

static void a_pattern_matches_whole_names(void **state)
{
    const struct tl_identity_event pod = {.k8s_namespace = "shop", .pod = "cart-0"};

    (void)state;
    assert_true(tl_pods_match("shop/cart-*", &pod));
    assert_true(tl_pods_match("*/cart-?", &pod));
    assert_false(tl_pods_match("shop/cart", &pod));
    assert_false(tl_pods_match("sho/*", &pod));
    assert_false(tl_pods_match("*/*", &(struct tl_identity_event){.container_id = ID}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_driver_and_runtime_is_understood),
        cmocka_unit_test(a_service_is_named_after_the_pods_workload),
        cmocka_unit_test(a_pattern_matches_whole_names),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
