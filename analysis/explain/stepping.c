/* `--step`: the user picks the next rule. */
#include <stdio.h>

#include "analysis/explain/account.h"
#include "analysis/results/wording.h"

static void show_offers(const GPtrArray *offers)
{
    for (guint index = 0; index < offers->len; index++) {
        const GPtrArray *children = offers->pdata[index];
        const struct step *first = children->pdata[0];
        g_autofree char *text = printable_line(first->text);
        printf("  %u) %s", index + 1, first->rule);
        if (first->line)
            printf(", line %u", first->line);
        if (children->len > 1)
            printf(": split into %u\n", children->len);
        else
            printf(": %s\n", text);
    }
}

int stepping_choose(struct derivation *derivation, const struct step *step, const GPtrArray *offers)
{
    g_autofree char *sequent = printable_line(step_sequent(derivation, step));
    if (step == derivation->root)
        printf("\nTo confirm: %s\n", derivation->confirm->why);
    printf("\n%s\n", sequent);
    show_offers(offers);
    for (;;) {
        printf("Which rule? (Enter for the first, 'a' to finish automatically) ");
        fflush(stdout);
        g_autofree char *answer = NULL;
        size_t size = 0;
        guint64 number = 1;
        if (getline(&answer, &size, stdin) < 0 || g_str_equal(g_strstrip(answer), "a")) {
            puts("");
            return -1;
        }
        if (!*answer || g_ascii_string_to_unsigned(answer, 10, 1, offers->len, &number, NULL))
            return (int)number - 1;
        printf("Give a number from 1 to %u.\n", offers->len);
    }
}
