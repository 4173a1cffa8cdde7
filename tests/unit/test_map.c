/* The hash table against a plain array. */
#include "property.h"

#include "base/map.h"

#define KEYS 300

struct entry {
    uint64_t key;
    int cells[2]; /* two values that the key may hold */
    int *value;
    int visits;
};

struct model {
    struct entry entries[KEYS];
    size_t count;
    struct tl_random random;
};

static void assert_agree(const struct tl_map *map, const struct model *model)
{
    size_t present = 0;

    for (size_t i = 0; i < model->count; i++) {
        assert_ptr_equal(tl_map_get(map, model->entries[i].key), model->entries[i].value);
        present += model->entries[i].value != NULL;
    }
    assert_int_equal(map->count, present);
}

static bool keep_most(void *value, void *context)
{
    struct model *model = context;
    struct entry *entry = &model->entries[*(int *)value];

    assert_ptr_equal(value, entry->value);
    entry->visits++;
    if (random_one_in(&model->random, 3))
        entry->value = NULL;
    return entry->value != NULL;
}

static void filter(struct tl_map *map, struct model *model)
{
    for (size_t i = 0; i < model->count; i++)
        model->entries[i].visits = model->entries[i].value ? 0 : 1;
    tl_map_filter(map, keep_most, model);
    for (size_t i = 0; i < model->count; i++)
        assert_int_equal(model->entries[i].visits, 1);
}

static void change_at_random(struct tl_map *map, struct model *model)
{
    struct tl_random *random = &model->random;
    struct entry *entry = &model->entries[random_between(random, 0, (int64_t)model->count - 1)];

    if (random_one_in(random, 100)) {
        filter(map, model);
    } else if (random_one_in(random, 3)) {
        tl_map_remove(map, entry->key);
        entry->value = NULL;
    } else {
        entry->value = &entry->cells[random_between(random, 0, 1)];
        assert_int_equal(tl_map_put(map, entry->key, entry->value), 0);
    }
}

/* Small tables matter most: their clusters often wrap around the end. */
static void any_sequence_of_changes_agrees_with_an_array(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct model model = {.count = seed % 10 ? 10 : KEYS, .random = {seed}};
        struct tl_map map = {0};

        for (int i = 0; i < (int)model.count; i++)
            model.entries[i] =
                (struct entry){i ? tl_random_next(&model.random) : 0, .cells = {i, i}};
        for (int step = 0; step < 1000; step++) {
            assert_agree(&map, &model);
            change_at_random(&map, &model);
        }
        tl_map_free(&map);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_sequence_of_changes_agrees_with_an_array),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
