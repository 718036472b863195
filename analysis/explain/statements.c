/* The rules for statements. Each undoes the last one that is left: an assignment or a write is
   substituted, and what is assumed becomes a given if it bears on the goal. */
#include <string.h>

#include "analysis/explain/derivation.h"

static bool changes_sequent(struct derivation *derivation, const struct step *step, uint32_t since)
{
    struct step later = *step;
    later.since = since;
    g_autoptr(GPtrArray) before = step_formulas(derivation, step);
    g_autoptr(GPtrArray) after = step_formulas(derivation, &later);
    return before->len != after->len ||
           memcmp(before->pdata, after->pdata, before->len * sizeof(gpointer)) != 0;
}

/* The moment at which the statement's version or epoch began. */
static uint32_t start_of(const struct statement *statement)
{
    return statement->previous ? statement->previous->moment + 1 : 1;
}

static const char *write_text(struct symbolic *symbolic, const struct epoch *epoch)
{
    struct printer *printer = printer_new(symbolic);
    printer_mention(printer, epoch->pointer);
    if (epoch->value)
        printer_mention(printer, epoch->value);
    if (epoch->kind != EPOCH_WRITE)
        return symbolic_text(symbolic, "the life of %s %s", print_form(printer, epoch->pointer),
                             epoch->kind == EPOCH_ALLOCATE ? "begins" : "ends");
    const char *place = print_location(printer, epoch->pointer, epoch->length);
    return epoch->opcode == OP_STORE
               ? symbolic_text(symbolic, "%s = %s", place, print_form(printer, epoch->value))
               : symbolic_text(symbolic, "%s is overwritten", place);
}

static void describe(struct symbolic *symbolic, struct step *step,
                     const struct statement *statement, bool has_effect)
{
    static const char *const names[] = {"assume",     "stipulate", "assume", "assignment",
                                        "assignment", "call",      "loop",   "join"};
    struct printer *printer = printer_new(symbolic);
    step->rule = names[statement->kind];
    step->line = statement->line;
    if (statement->kind == STATEMENT_ASSIGN) {
        form value = form_version(symbolic, statement->formula)->definition;
        printer_mention(printer, value);
        step->text = symbolic_text(symbolic, "%s = %s", print_name(printer, statement->formula),
                                   print_form(printer, value));
    } else if (statement->kind == STATEMENT_WRITE) {
        step->text = write_text(symbolic, symbolic_epoch(symbolic, statement->epoch));
    } else if (statement->kind == STATEMENT_LOOP) {
        step->text = "what the loop changes is known only by its invariants";
    } else if (statement->kind == STATEMENT_JOIN) {
        step->text = "several paths meet, and their differences are forgotten";
    } else {
        step->text = has_effect || statement->kind == STATEMENT_CALL
                         ? statement->origin
                         : symbolic_text(symbolic, "%s, which adds nothing about the goal",
                                         statement->origin);
    }
}

static bool is_worth_a_step(const struct statement *statement)
{
    return statement->kind >= STATEMENT_CALL ||
           (statement->kind == STATEMENT_ASSUME && statement->given != GIVEN_CHECK);
}

void rule_statement(struct derivation *derivation, struct step *step)
{
    if (!step->since)
        return;
    for (const struct statement *each = derivation->confirm->previous;
         each && derivation->shows_statements; each = each->previous) {
        if (each->moment >= step->since)
            continue;
        bool has_effect = changes_sequent(derivation, step, start_of(each));
        if (!has_effect && !is_worth_a_step(each))
            continue;
        struct step *child = step_add_child(derivation, step, NULL);
        child->since = start_of(each);
        describe(derivation->symbolic, child, each, has_effect);
        return;
    }
    struct step *child = step_add_child(derivation, step, "no statement is left");
    child->rule = "entry";
    child->written = step->goal;
    child->goal = goal_unfold(derivation->symbolic, step->goal, 0);
    child->since = 0;
}
