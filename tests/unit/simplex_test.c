/* Random linear programs in two columns, against the best of their vertices. */
#include "analysis/domain/range.h"
#include "analysis/lpi/simplex.h"

enum {
    BOX = 30,
    LINES = 8 /* the first four are the box */
};

/* x * column 0 + y * column 1 <= limit */
struct line {
    int64_t x, y, limit;
};

static bool best_vertex(const struct line *lines, struct line objective, wide_signed *best)
{
    bool found = false;
    for (const struct line *left = lines; left < lines + LINES; left++)
        for (const struct line *right = lines; right < lines + LINES; right++) {
            int64_t scale = left->x * right->y - left->y * right->x;
            int64_t x = left->limit * right->y - left->y * right->limit;
            int64_t y = left->x * right->limit - left->limit * right->x;
            bool is_feasible = scale > 0;
            for (const struct line *line = lines; line < lines + LINES; line++)
                is_feasible &= line->x * x + line->y * y <= line->limit * scale;
            if (!is_feasible)
                continue;
            wide_signed value = wide_floor_divide(objective.x * x + objective.y * y, scale);
            *best = found ? MAX(*best, value) : value;
            found = true;
        }
    return found;
}

static struct line random_line(GRand *random)
{
    int64_t x = g_rand_int_range(random, -4, 5);
    int64_t y = g_rand_int_range(random, -4, 5);
    return (struct line){x, y, g_rand_int_range(random, -20, 40)};
}

static void check_random_program(GRand *random)
{
    struct line lines[LINES] = {{1, 0, BOX}, {-1, 0, BOX}, {0, 1, BOX}, {0, -1, BOX}};
    struct simplex *simplex = simplex_new(&(struct budget){0});
    simplex_add_column(simplex, -BOX, BOX, g_rand_int_range(random, -BOX, BOX));
    simplex_add_column(simplex, -BOX, BOX, 0);
    for (int index = 4; index < LINES; index++) {
        struct line line = lines[index] = random_line(random);
        simplex_add_row(simplex, (struct summand[]){{0, line.x}, {1, line.y}}, line.y ? 2 : 1,
                        -UNLIMITED, line.limit);
    }
    for (int turn = 0; turn < 3; turn++) {
        struct line objective = random_line(random);
        wide_signed expected = 0;
        wide_signed maximum = 0;
        bool is_solved = simplex_maximise(
            simplex, (struct summand[]){{1, objective.y}, {0, objective.x}}, 2, &maximum);
        g_assert_cmpint(is_solved, ==, best_vertex(lines, objective, &expected));
        g_assert_true(!is_solved || maximum == expected);
    }
    simplex_free(simplex);
}

static void test_random_programs(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 5000; trial++)
        check_random_program(random);
}

static void test_unbounded(void)
{
    struct simplex *simplex = simplex_new(&(struct budget){0});
    simplex_add_column(simplex, 0, UNLIMITED, 0);
    simplex_add_column(simplex, 0, UNLIMITED, 0);
    struct summand difference[] = {{0, 1}, {1, -1}};
    simplex_add_row(simplex, difference, 2, -UNLIMITED, 7);
    wide_signed maximum;
    g_assert_false(simplex_maximise(simplex, difference, 1, &maximum));
    g_assert_true(simplex_maximise(simplex, difference, 2, &maximum) && maximum == 7);
    simplex_free(simplex);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/simplex/random-programs", test_random_programs);
    g_test_add_func("/simplex/unbounded", test_unbounded);
    return g_test_run();
}
