/* The choice of probe sites. The files are only read. */
#include "property.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>

#include "agent/attach/tls_sites.h"

#define FLAWS 6

static const char *const processors[] = {"x86_64", "aarch64"};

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
    assert_int_equal(site.emulated, strstr(symbol, "_site") != NULL);
}

static int open_fixture(size_t processor, int flaw)
{
    char path[4096];

    snprintf(path, sizeof path, FIXTURES "/%s_%d.o", processors[processor], flaw);
    return open(path, O_RDONLY);
}

static void each_probe_goes_on_an_emulated_instruction(void **state)
{
    (void)state;
    for (size_t processor = 0; processor < TL_COUNT(processors); processor++) {
        int fd TL_CLEANUP(tl_close_fd) = open_fixture(processor, 0);
        struct tl_tls_sites sites = {0};

        assert_int_equal(find_sites(fd, &sites), 0);
        assert_int_equal(sites.count, 3);
        assert_site(fd, sites.items[0], TL_CALL_READ_EX, "read_site");
        assert_site(fd, sites.items[1], TL_CALL_WRITE_EX, "write_site");
        assert_site(fd, sites.items[2], TL_CALL_HANDSHAKE, "handshake_site");
    }
}

static void any_doubt_leaves_the_probes_on_the_symbols(void **state)
{
    (void)state;
    for (size_t processor = 0; processor < TL_COUNT(processors); processor++) {
        for (int flaw = 1; flaw <= FLAWS; flaw++) {
            int fd TL_CLEANUP(tl_close_fd) = open_fixture(processor, flaw);
            struct tl_tls_sites sites = {0};

            assert_int_equal(find_sites(fd, &sites), 0);
            assert_int_equal(sites.count, 4);
            assert_site(fd, sites.items[1], TL_CALL_WRITE_EX, "SSL_write_ex");
            assert_site(fd, sites.items[2], TL_CALL_WRITE, "SSL_write");
        }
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

/* Returns its size. */
static size_t write_damaged(int fd, size_t processor, struct tl_random *random)
{
    int fixture TL_CLEANUP(tl_close_fd) = open_fixture(processor, 0);
    uint8_t bytes[4096];
    ssize_t size = read(fixture, bytes, sizeof bytes);

    assert_in_range(size, 1, sizeof bytes - 1);
    for (int64_t edits = random_between(random, 1, 12); edits > 0; edits--)
        bytes[random_between(random, 0, size - 1)] = (uint8_t)random_int64(random);
    if (random_one_in(random, 10))
        size = random_between(random, 0, size);
    assert_int_equal(write(fd, bytes, (size_t)size), size);
    return (size_t)size;
}

static void a_damaged_file_gives_no_site_outside_itself(void **state)
{
    struct tl_random random = {1};
    int with_sites = 0;

    (void)state;
    for (size_t trial = 0; trial < 2000; trial++) {
        int fd TL_CLEANUP(tl_close_fd) = memfd_create("damaged", 0);
        size_t size = write_damaged(fd, trial % TL_COUNT(processors), &random);
        struct tl_tls_sites sites = {0};

        if (find_sites(fd, &sites) < 0)
            continue;
        with_sites++;
        for (size_t i = 0; i < sites.count; i++)
            assert_in_range(sites.items[i].offset, 0, size - 1);
    }
    assert_in_range(with_sites, 200, 1800);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_probe_goes_on_an_emulated_instruction),
        cmocka_unit_test(any_doubt_leaves_the_probes_on_the_symbols),
        cmocka_unit_test(a_file_without_tls_has_no_sites),
        cmocka_unit_test(a_damaged_file_gives_no_site_outside_itself),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
