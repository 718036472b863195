/* The printf and scanf families. A constant format is read here, and the library's helpers do the
   rest. Any other call of these functions is one of outside code. */
#include <string.h>

#include "analysis/prepare/library.h"

enum {
    ABSENT = -1,
    FROM_ARGUMENT = -2,
    WIDEST_FIELD = 1 << 20,
    LONGEST_FLOAT = 320 /* the digits of DBL_MAX, a sign and a point */
};

struct family_member {
    const char *name;
    uint32_t format;    /* the index of that argument */
    const char *helper; /* takes the arguments before the format, then the bounds on the length */
    bool scans;
};

static const struct family_member members[] = {
    {"printf", 0, NULL, false},
    {"fprintf", 1, NULL, false},
    {"__printf_chk", 1, NULL, false},
    {"__fprintf_chk", 2, NULL, false},
    {"sprintf", 1, "print_to_string", false},
    {"snprintf", 2, "print_to_buffer", false},
    {"__sprintf_chk", 3, "print_to_fortified_string", false},
    {"__snprintf_chk", 4, "print_to_fortified_buffer", false},
    {"scanf", 0, NULL, true},
    {"fscanf", 1, NULL, true},
    {"sscanf", 1, "string_length", true},
};

struct conversion {
    char letter;
    int width, precision;
    uint32_t bytes; /* of an integer with its length modifier */
    const char *modifier;
    uint32_t argument;  /* the index of its value; 0 for none */
    variable_id length; /* of a printed string */
};

struct format {
    GArray *conversions;
    uint64_t plain_length;
};

static int read_number(const char **at)
{
    if (**at == '*') {
        ++*at;
        return FROM_ARGUMENT;
    }
    if (!g_ascii_isdigit(**at))
        return ABSENT;
    uint64_t number = g_ascii_strtoull(*at, (char **)at, 10);
    return (int)MIN(number, WIDEST_FIELD);
}

static void read_modifier(const struct unit *unit, const char **at, struct conversion *conversion)
{
    const struct {
        const char *text;
        uint32_t bits;
    } modifiers[] = {{"hh", 8},
                     {"h", 16},
                     {"ll", 64},
                     {"l", unit->header.long_bits},
                     {"j", 64},
                     {"z", unit->header.pointer_bits},
                     {"t", unit->header.pointer_bits},
                     {"", unit->header.int_bits}};
    size_t index = 0;
    while (!g_str_has_prefix(*at, modifiers[index].text))
        index++;
    *at += strlen(modifiers[index].text);
    conversion->bytes = modifiers[index].bits / 8;
    conversion->modifier = modifiers[index].text;
}

/* `others` are the letters that take no modifier. */
static bool is_understood(const struct conversion *conversion, const char *others)
{
    char letter = conversion->letter;
    bool is_plain = !*conversion->modifier;
    if (!letter)
        return false;
    if (strchr("fFeEgGaA", letter))
        return is_plain || !strcmp(conversion->modifier, "l");
    return strchr("diuoxX", letter) || (is_plain && strchr(others, letter));
}

static bool read_printed(const struct unit *unit, const char **at, uint32_t *next,
                         struct conversion *conversion)
{
    *at += strspn(*at, "-+ #0");
    conversion->width = read_number(at);
    conversion->precision = ABSENT;
    if (**at == '.') {
        ++*at;
        int precision = read_number(at);
        conversion->precision = precision == ABSENT ? 0 : precision;
    }
    read_modifier(unit, at, conversion);
    conversion->letter = **at;
    *next += (conversion->width == FROM_ARGUMENT) + (conversion->precision == FROM_ARGUMENT);
    conversion->argument = (*next)++;
    return is_understood(conversion, "csp");
}

static bool read_scanned(const struct unit *unit, const char **at, uint32_t *next,
                         struct conversion *conversion)
{
    bool is_skipped = **at == '*';
    *at += is_skipped;
    conversion->width = read_number(at);
    read_modifier(unit, at, conversion);
    conversion->letter = **at;
    conversion->argument = is_skipped ? 0 : (*next)++;
    if (conversion->width == FROM_ARGUMENT || !is_understood(conversion, "cs["))
        return false;
    if (**at == '[') {
        *at += (*at)[1] == '^' ? 2 : 1;
        *at = **at ? strchr(*at + 1, ']') : NULL;
    }
    return *at;
}

static bool suits_argument(const struct call *call, const struct conversion *conversion, bool scans)
{
    if (conversion->argument >= call->count || conversion->width == WIDEST_FIELD ||
        conversion->precision == WIDEST_FIELD)
        return false;
    bool needs_pointer = conversion->argument && (scans || conversion->letter == 's');
    return !needs_pointer || is_pointer(call->out->unit, call->arguments[conversion->argument]);
}

/* False for what is not understood, %n included. */
static bool read_format(const struct call *call, const struct family_member *member,
                        const char *text, struct format *format)
{
    uint32_t next = member->format + 1;
    for (const char *at = text; *at; at++) {
        if (*at != '%' || *++at == '%') {
            format->plain_length++;
            continue;
        }
        struct conversion conversion = {0};
        if (!(member->scans ? read_scanned : read_printed)(call->out->unit, &at, &next,
                                                           &conversion) ||
            !suits_argument(call, &conversion, member->scans))
            return false;
        if (conversion.argument)
            g_array_append_val(format->conversions, conversion);
    }
    return true;
}

static variable_id emit_string_length(const struct call *call, const struct conversion *conversion)
{
    struct emitter *out = call->out;
    variable_id arguments[] = {call->arguments[conversion->argument],
                               conversion->precision == FROM_ARGUMENT
                                   ? call->arguments[conversion->argument - 1]
                                   : emitter_size(out, (uint64_t)conversion->precision)};
    g_autofree char *text = constant_text(out->unit, arguments[0]);
    if (text && conversion->precision == ABSENT)
        return emitter_size(out, strlen(text));
    variable_id length = unit_temporary(out->unit, out->function, out->word);
    if (conversion->precision == ABSENT)
        library_call_helper(call, "string_length", arguments, 1, length);
    else
        library_call_helper(call, "bounded_length", arguments, 2, length);
    return length;
}

/* The most characters that a number takes before it is padded to its width. */
static uint64_t longest_number(const struct conversion *conversion)
{
    uint64_t precision = (uint64_t)MAX(conversion->precision, 0);
    uint64_t bits = 8 * (uint64_t)conversion->bytes;
    switch (conversion->letter) {
    case 'c':
        return 1;
    case 'p':
        return MAX(precision, 16) + 3;
    case 'd':
    case 'i':
        return MAX(precision, bits * 3 / 10 + 1) + 1;
    case 'u':
        return MAX(precision, bits * 3 / 10 + 1);
    case 'o':
    case 'x':
    case 'X':
        return MAX(precision, conversion->letter == 'o' ? (bits + 2) / 3 : bits / 4) + 2;
    default:
        return MAX(precision, 6) + LONGEST_FLOAT;
    }
}

struct length {
    variable_id least, most;
    bool is_unbounded;
};

static void add_length(const struct call *call, struct conversion *conversion,
                       struct length *length)
{
    struct emitter *out = call->out;
    uint64_t width = (uint64_t)MAX(conversion->width, 0);
    variable_id least = emitter_size(out, MAX(width, conversion->precision == ABSENT));
    variable_id most = emitter_size(out, MAX(width, longest_number(conversion)));
    if (conversion->letter == 's') {
        least = conversion->length = emit_string_length(call, conversion);
        most = emit_value(out, OP_ADD, out->word, least, emitter_size(out, width));
    }
    length->least = emit_value(out, OP_ADD, out->word, length->least, least);
    length->most = emit_value(out, OP_ADD, out->word, length->most, most);
    length->is_unbounded |= conversion->width == FROM_ARGUMENT ||
                            (conversion->precision == FROM_ARGUMENT && conversion->letter != 's');
}

static void check_strings_apart(const struct call *call, const struct family_member *member,
                                const struct format *format, struct length length)
{
    struct emitter *out = call->out;
    variable_id room =
        strstr(member->name, "snprintf") ? call->arguments[1] : emitter_size(out, G_MAXUINT64);
    FOR_EACH(struct conversion, conversion, format->conversions) {
        variable_id source = call->arguments[conversion->argument];
        g_autofree char *text = conversion->length ? constant_text(out->unit, source) : NULL;
        variable_id arguments[] = {call->arguments[0],
                                   room,
                                   length.least,
                                   length.most,
                                   source,
                                   conversion->length,
                                   emitter_truth(out, conversion->precision == ABSENT)};
        if (conversion->length && !text)
            library_call_helper(call, "check_printed_apart", arguments, G_N_ELEMENTS(arguments), 0);
    }
}

static void lower_print(const struct call *call, const struct family_member *member,
                        const struct format *format)
{
    struct emitter *out = call->out;
    variable_id plain = emitter_size(out, format->plain_length);
    struct length length = {plain, plain, false};
    if (member->helper || call->preparation->options->properties & PROPERTY_VALID_DEREF)
        FOR_EACH(struct conversion, conversion, format->conversions)
            add_length(call, conversion, &length);
    if (!member->helper) {
        call_yield_any(call, ORIGIN_UNMODELLED);
        return;
    }
    FOR_EACH(struct conversion, conversion, format->conversions)
        if (conversion->letter == 'p')
            emit(out,
                 (struct operation){.opcode = OP_UNMODELLED,
                                    .arguments = unit_add_list(
                                        out->unit, &call->arguments[conversion->argument], 1)});
    if (length.is_unbounded)
        length.most = emitter_size(out, G_MAXINT32);
    if (call->preparation->options->properties & PROPERTY_OVERLAP)
        check_strings_apart(call, member, format, length);
    variable_id arguments[6];
    memcpy(arguments, call->arguments, member->format * sizeof(variable_id));
    arguments[member->format] = length.least;
    arguments[member->format + 1] = length.most;
    library_call_helper(call, member->helper, arguments, member->format + 2,
                        is_discarded(call->preparation, call->result) ? 0 : call->result);
}

static void emit_scanned(const struct call *call, const struct conversion *conversion,
                         bool is_input, variable_id is_last)
{
    bool is_string = conversion->letter == 's' || conversion->letter == '[';
    uint64_t size = conversion->bytes;
    if (is_string || conversion->letter == 'c')
        size = conversion->width > 0 ? (uint64_t)conversion->width : is_string ? G_MAXINT32 - 1 : 1;
    else if (strchr("fFeEgGaA", conversion->letter))
        size = *conversion->modifier ? 8 : 4;
    variable_id arguments[] = {call->arguments[conversion->argument], emitter_size(call->out, size),
                               emitter_truth(call->out, is_input), is_last};
    if (conversion->letter == 'c' && size > 1)
        library_call_helper(call, "scan_characters", arguments, 4, 0);
    else
        library_call_helper(call, is_string ? "scan_string" : "scan_value", arguments, 3, 0);
}

/* What sscanf yields follows from its string, which is not parsed: it is no free input. */
static void lower_scan(const struct call *call, const struct family_member *member,
                       const struct format *format)
{
    struct emitter *out = call->out;
    bool is_input = !member->helper;
    if (member->helper)
        library_call_helper(call, member->helper, call->arguments, 1, 0);
    type_id type = unit_scalar_type(out->unit, TYPE_INTEGER, out->unit->header.int_bits, true);
    variable_id count =
        emit_havoc(out, type, is_input ? ORIGIN_INPUT : ORIGIN_UNMODELLED, call->site->name);
    variable_id limits[] = {unit_constant(out->unit, type, (wide_bits)-1),
                            unit_constant(out->unit, type, format->conversions->len)};
    emit_assume(out, emit_value(out, OP_LESS_EQUAL, out->bit, limits[0], count), ASSUME_MODEL);
    emit_assume(out, emit_value(out, OP_LESS_EQUAL, out->bit, count, limits[1]), ASSUME_MODEL);
    for (guint index = 0; index < format->conversions->len; index++) {
        variable_id place = unit_constant(out->unit, type, index);
        struct emitter unmatched =
            emit_branch(out, emit_value(out, OP_LESS, out->bit, place, count));
        variable_id is_last =
            emit_value(out, OP_EQUAL, out->bit, count, unit_constant(out->unit, type, index + 1));
        emit_scanned(call, &g_array_index(format->conversions, struct conversion, index), is_input,
                     is_last);
        emit_jump(&unmatched, out->end);
    }
    emit_assign(out, call->result, count);
}

static const struct family_member *find_member(const char *name)
{
    if (g_str_has_prefix(name, "__builtin_"))
        name += strlen("__builtin_");
    for (size_t index = 0; index < G_N_ELEMENTS(members); index++)
        if (!strcmp(name, members[index].name))
            return &members[index];
    return NULL;
}

bool lower_formatted_call(const struct call *call)
{
    const struct family_member *member = find_member(call_name(call));
    if (!member || member->format >= call->count || !library_is_standard(call))
        return false;
    g_autofree char *text = constant_text(call->out->unit, call->arguments[member->format]);
    g_autoptr(GArray) conversions = g_array_new(FALSE, FALSE, sizeof(struct conversion));
    struct format format = {conversions, 0};
    if (!text || !read_format(call, member, text, &format))
        return false;
    call->preparation->reliances |= RELIES_ON_MODELS;
    if (library_reads_errno(call->out->unit))
        library_call_helper(call, "may_set_error", NULL, 0, 0);
    allow_for_library_habits(call);
    (member->scans ? lower_scan : lower_print)(call, member, &format);
    return true;
}
