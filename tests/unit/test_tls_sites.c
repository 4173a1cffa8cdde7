/* The choice of probe sites. The files are only read. */
#include "property.h"

#include <errno.h>
#include <fcntl.h>

#include "agent/attach/elf_file.h"
#include "agent/attach/tls_sites.h"

#define FLAWS 5

static int find_sites(int fd, struct tl_tls_sites *sites)
{
    struct tl_elf elf;
    int err = tl_elf_open(&elf, fd);

    return err ? err : tl_find_tls_sites(&elf, &elf, true, sites);
}

static void assert_site(int fd, struct tl_tls_site site, enum tl_tls_call call, const char *symbol)
{
    struct tl_elf elf;
    struct tl_function function;
    uint64_t offset = 0;

    assert_int_equal(tl_elf_open(&elf, fd), 0);
    assert_true(tl_elf_find_function(&elf, symbol, &function));
    tl_elf_code(&elf, function.address, &(char){0}, 1, &offset);
    assert_int_equal(site.offset, offset);
    assert_int_equal(site.call, call);
}

static int open_fixture(int flaw)
{
    char path[4096];

    snprintf(path, sizeof path, FIXTURES "/libwrappers%d.so", flaw);
    return open(path, O_RDONLY);
}

static void a_pair_that_only_calls_one_function_is_probed_at_its_push(void **state)
{
    int fd TL_CLEANUP(tl_close_fd) = open_fixture(0);
    struct tl_tls_sites sites;

    (void)state;
    assert_int_equal(find_sites(fd, &sites), 0);
    assert_int_equal(sites.count, 2);
    assert_site(fd, sites.items[0], TL_CALL_READ_EX, "read_site");
    assert_site(fd, sites.items[1], TL_CALL_WRITE_EX, "write_inner");
}

static void any_doubt_leaves_the_probes_on_the_symbols(void **state)
{
    (void)state;
    for (int flaw = 1; flaw <= FLAWS; flaw++) {
        int fd TL_CLEANUP(tl_close_fd) = open_fixture(flaw);
        struct tl_tls_sites sites;

        assert_int_equal(find_sites(fd, &sites), 0);
        assert_int_equal(sites.count, 3);
        assert_site(fd, sites.items[1], TL_CALL_WRITE_EX, "SSL_write_ex");
        assert_site(fd, sites.items[2], TL_CALL_WRITE, "SSL_write");
    }
}

static void a_file_without_tls_has_no_sites(void **state)
{
    int program TL_CLEANUP(tl_close_fd) = open("/proc/self/exe", O_RDONLY);
    int text TL_CLEANUP(tl_close_fd) = open(__FILE__, O_RDONLY);
    struct tl_tls_sites sites;

    (void)state;
    assert_int_equal(find_sites(program, &sites), -ENOENT);
    assert_int_equal(find_sites(text, &sites), -ENOEXEC);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pair_that_only_calls_one_function_is_probed_at_its_push),
        cmocka_unit_test(any_doubt_leaves_the_probes_on_the_symbols),
        cmocka_unit_test(a_file_without_tls_has_no_sites),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
