/* What a model cannot tell from its own call, because it depends on other calls in the unit. Each
   part costs nothing in a unit without such a call. */
#include "analysis/prepare/library.h"
#include "analysis/prepare/standard.h"

static const char character_readers[] = " getchar getc fgetc ";
static const char block_readers[] = " fgets fread scanf fscanf ";
static const char other_stream_users[] =
    " putchar putc fputc puts fputs perror fwrite printf fprintf __printf_chk __fprintf_chk fclose "
    "fflush fseek ftell ungetc ";

static bool passes_null(const struct unit *unit, const struct operation *call, uint32_t index)
{
    variable_id argument =
        index < call->arguments.count ? unit_list_item(unit, call->arguments, index) : 0;
    const struct variable *record = unit_variable(unit, argument);
    return record->storage == STORAGE_CONSTANT && !record->value_object && !record->value_low;
}

void find_library_habits(struct preparation *preparation)
{
    const struct unit *unit = preparation->unit;
    FOR_EACH(const struct operation, operation, unit->operations) {
        const struct function *callee =
            unit_function(unit, operation->opcode == OP_CALL ? unit_callee(unit, operation) : 0);
        if (!callee->name || callee->entry || preparation->options->svcomp)
            continue;
        const char *name = unit_string(unit, callee->name);
        if (is_among(name, " setbuf setvbuf setbuffer ") && !passes_null(unit, operation, 1))
            preparation->habits |= LENDS_STREAM_BUFFER;
        else if (is_among(name, " fmemopen open_memstream open_wmemstream fopencookie funopen "))
            preparation->habits |= MAKES_OWN_STREAM;
        else if (g_str_equal(name, "ungetc"))
            preparation->habits |= PUSHES_BACK;
        else if (is_among(name, " srand srandom "))
            preparation->habits |= SEEDS_NUMBERS;
    }
}

static bool holds_pointer(const struct unit *unit, type_id id)
{
    const struct type *type = unit_type(unit, id);
    for (uint32_t index = 0; index < type->members.count; index++)
        if (holds_pointer(unit, unit_member(unit, type->members.first + index)->type))
            return true;
    return type->kind == TYPE_POINTER ||
           (type->kind == TYPE_ARRAY && holds_pointer(unit, type->target));
}

/* An address that is sent down a pipe hands its block to whoever reads it. */
static void let_sent_pointers_escape(const struct call *call, variable_id source)
{
    struct unit *unit = call->out->unit;
    const struct variable *record = unit_variable(unit, source);
    object_id object = record->holds_address_of ?: record->value_object;
    if (holds_pointer(unit, object ? unit_object(unit, object)->type
                                   : unit_type_of(unit, source)->target))
        emit_outside(call->out, call->site->name,
                     OUTSIDE_NO_CALLBACK | OUTSIDE_NO_FREE | OUTSIDE_NO_WRITE, &source, 1);
}

static void allow_for_own_streams(const struct call *call, const char *name)
{
    uint32_t habits = call->preparation->habits;
    if (habits & (LENDS_STREAM_BUFFER | MAKES_OWN_STREAM) &&
        (is_among(name, character_readers) || is_among(name, block_readers) ||
         is_among(name, other_stream_users)))
        emit_outside(call->out, call->site->name,
                     habits & MAKES_OWN_STREAM ? 0 : OUTSIDE_NO_CALLBACK | OUTSIDE_NO_FREE, NULL,
                     0);
}

bool allow_for_library_habits(const struct call *call)
{
    const char *name = call_name(call);
    uint32_t habits = call->preparation->habits;
    if (g_str_equal(name, "write") && !call->preparation->options->svcomp)
        let_sent_pointers_escape(call, call->arguments[1]);
    allow_for_own_streams(call, name);
    if (habits & PUSHES_BACK && is_among(name, block_readers))
        library_call_helper(call, "read_past_pushed_back", NULL, 0, 0);
    if (habits & PUSHES_BACK && is_among(name, character_readers))
        return library_call_helper(call, "read_pushed_back", NULL, 0, call->result);
    return habits & SEEDS_NUMBERS && is_among(name, " rand random ") &&
           library_call_helper(call, "draw_seeded", NULL, 0, call->result);
}
