#include "driver/binaries.h"

#include <ar.h>
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

#include "analysis/linking/join.h"
#include "driver/arguments.h"
#include "driver/embedded.h"

#define BINARY_ERROR g_quark_from_static_string("vouch-binary")

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elf, elf_end)

struct binary *binary_new(const char *name)
{
    struct binary *binary = g_new(struct binary, 1);
    *binary =
        (struct binary){.name = g_strdup(name),
                        .units = g_ptr_array_new_with_free_func((GDestroyNotify)unit_free),
                        .needs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        .defines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return binary;
}

static void binary_free(void *pointer)
{
    struct binary *binary = pointer;
    g_free(binary->name);
    g_ptr_array_unref(binary->units);
    g_hash_table_unref(binary->needs);
    g_hash_table_unref(binary->defines);
    g_free(binary);
}

GPtrArray *binaries_new(void)
{
    return g_ptr_array_new_with_free_func(binary_free);
}

static bool refuse(GError **error, const char *cause)
{
    g_set_error_literal(error, BINARY_ERROR, 0, cause);
    return false;
}

static bool refuse_as_damaged(GError **error)
{
    return refuse(error, "it is cut short or damaged");
}

static bool holds_zeros(Elf *elf, const GElf_Sym *symbol)
{
    GElf_Shdr header;
    return symbol->st_shndx == SHN_COMMON ||
           (gelf_getshdr(elf_getscn(elf, symbol->st_shndx), &header) &&
            header.sh_type == SHT_NOBITS);
}

/* In a linked file, hidden symbols have become local, and one that is still weak met no rival. */
static void add_symbol(struct binary *binary, Elf *elf, const GElf_Sym *symbol, const char *name)
{
    int binding = GELF_ST_BIND(symbol->st_info);
    binary->is_for_lto |= g_str_equal(name, "__gnu_lto_slim");
    binary->source_count += GELF_ST_TYPE(symbol->st_info) == STT_FILE;
    if (symbol->st_shndx == SHN_UNDEF && binding == STB_GLOBAL)
        g_hash_table_add(binary->needs, g_strdup(name));
    if (symbol->st_shndx == SHN_UNDEF || binding == (binary->is_linked ? STB_WEAK : STB_LOCAL))
        return;
    unsigned definition =
        holds_zeros(elf, symbol) ? OUTSIDE_DEFINES_ZEROS : OUTSIDE_DEFINES_ANYTHING;
    definition = MAX(definition, GPOINTER_TO_UINT(g_hash_table_lookup(binary->defines, name)));
    g_hash_table_insert(binary->defines, g_strdup(name), GUINT_TO_POINTER(definition));
}

static bool read_symbols(struct binary *binary, Elf *elf, Elf_Data *data, size_t names)
{
    GElf_Sym symbol;
    binary->is_stripped = false;
    for (int index = 1; gelf_getsym(data, index, &symbol); index++) {
        const char *name = elf_strptr(elf, names, symbol.st_name);
        if (!name)
            return false;
        add_symbol(binary, elf, &symbol, name);
    }
    return true;
}

static bool read_section(struct binary *binary, Elf *elf, Elf_Scn *section, size_t names,
                         GError **error)
{
    GElf_Shdr header;
    const char *name =
        gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
    if (!name)
        return refuse_as_damaged(error);
    bool holds_units = g_str_equal(name, EMBEDDED_SECTION);
    if (!holds_units && header.sh_type != SHT_SYMTAB)
        return true;
    Elf_Data *data = elf_getdata(section, NULL);
    if (!data || !data->d_buf)
        return refuse_as_damaged(error);
    if (holds_units)
        return embedded_read(data->d_buf, data->d_size, binary->units, error);
    return read_symbols(binary, elf, data, header.sh_link) || refuse_as_damaged(error);
}

static bool read_sections(struct binary *binary, Elf *elf, GError **error)
{
    GElf_Ehdr header;
    size_t names = 0;
    size_t count = 0;
    if (!gelf_getehdr(elf, &header) || elf_getshdrstrndx(elf, &names) != 0 ||
        elf_getshdrnum(elf, &count) != 0 || (header.e_shoff && !count))
        return refuse_as_damaged(error);
    binary->machine = header.e_machine;
    binary->is_linked = header.e_type != ET_REL;
    binary->is_stripped = true;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (!read_section(binary, elf, section, names, error))
            return false;
    binary->is_merged = binary->is_linked || binary->source_count > 1;
    for (guint index = 0; binary->is_for_lto && index < binary->units->len; index++)
        list_symbols(binary->units->pdata[index], binary->needs, binary->defines, false);
    return true;
}

static bool add_binary(GPtrArray *binaries, Elf *elf, const char *name, bool is_member,
                       GError **error)
{
    struct binary *binary = binary_new(name);
    binary->is_member = is_member;
    g_ptr_array_add(binaries, binary);
    bool is_read = read_sections(binary, elf, error);
    g_prefix_error(error, "cannot read '%s': ", name);
    return is_read;
}

/* Members that are not ELF files, such as the archive's index, are passed over. */
static bool add_members(GPtrArray *binaries, Elf *archive, int file, const char *path,
                        GError **error)
{
    int64_t end = SARMAG;
    guint first_member = binaries->len;
    for (Elf_Cmd command = ELF_C_READ_MMAP; command != ELF_C_NULL;) {
        g_autoptr(Elf) member = elf_begin(file, command, archive);
        const Elf_Arhdr *header = member ? elf_getarhdr(member) : NULL;
        if (!header)
            break;
        end = elf_getbase(member) + header->ar_size + header->ar_size % 2;
        g_autofree char *name = g_strdup_printf("%s(%s)", path, header->ar_name);
        if (elf_kind(member) == ELF_K_ELF && !add_binary(binaries, member, name, true, error))
            return false;
        command = elf_next(member);
    }
    for (guint index = first_member; index < binaries->len; index++)
        ((struct binary *)binaries->pdata[index])->first_member = first_member;
    if (end == lseek(file, 0, SEEK_END))
        return true;
    refuse_as_damaged(error);
    g_prefix_error(error, "cannot read '%s': ", path);
    return false;
}

static bool add_file(GPtrArray *binaries, int file, const char *path, GError **error)
{
    elf_version(EV_CURRENT);
    g_autoptr(Elf) elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    if (elf_kind(elf) == ELF_K_AR)
        return add_members(binaries, elf, file, path, error);
    if (elf_kind(elf) == ELF_K_ELF)
        return add_binary(binaries, elf, path, false, error);
    char start[SARMAG + 1] = "";
    if (pread(file, start, SARMAG, 0) == SARMAG && g_str_equal(start, "!<thin>\n"))
        refuse(error, "it is a thin archive; name its objects instead");
    else if (g_str_has_prefix(start, ELFMAG))
        refuse_as_damaged(error);
    else
        refuse(error, "it is not an ELF object, archive or program");
    g_prefix_error(error, "cannot read '%s': ", path);
    return false;
}

bool binaries_read(GPtrArray *binaries, const char *path, GError **error)
{
    if (!require_readable(path, error))
        return false;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        g_set_error(error, BINARY_ERROR, 0, "cannot read '%s': %s", path, g_strerror(errno));
        return false;
    }
    bool is_read = add_file(binaries, file, path, error);
    close(file);
    return is_read;
}

struct selection {
    GPtrArray *taken;
    GHashTable *needed, *defined;
};

static void add_name(void *name, G_GNUC_UNUSED void *value, void *set)
{
    g_hash_table_add(set, name);
}

static void take(struct selection *selection, struct binary *binary)
{
    g_ptr_array_add(selection->taken, binary);
    g_hash_table_foreach(binary->needs, add_name, selection->needed);
    g_hash_table_foreach(binary->defines, add_name, selection->defined);
}

static gboolean is_missing(void *name, G_GNUC_UNUSED void *value, void *context)
{
    const struct selection *selection = context;
    return g_hash_table_contains(selection->needed, name) &&
           !g_hash_table_contains(selection->defined, name);
}

static void take_missing(struct selection *selection, const GPtrArray *binaries, guint first,
                         guint end)
{
    for (guint before = G_MAXUINT; before != selection->taken->len;) {
        before = selection->taken->len;
        for (guint index = first; index < end; index++) {
            struct binary *binary = binaries->pdata[index];
            if (g_hash_table_find(binary->defines, is_missing, selection))
                take(selection, binary);
        }
    }
}

static guint end_of_input(const GPtrArray *binaries, guint first)
{
    struct binary *const *all = (struct binary *const *)binaries->pdata;
    guint end = first + 1;
    while (all[first]->is_member && end < binaries->len && all[end]->is_member &&
           all[end]->first_member == first)
        end++;
    return end;
}

GPtrArray *binaries_select(const GPtrArray *binaries)
{
    g_autoptr(GHashTable) needed = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) defined = g_hash_table_new(g_str_hash, g_str_equal);
    struct selection selection = {g_ptr_array_new(), needed, defined};
    g_hash_table_add(needed, "main");
    for (guint first = 0, end = 0; first < binaries->len; first = end) {
        struct binary *binary = binaries->pdata[first];
        end = end_of_input(binaries, first);
        if (binary->is_member)
            take_missing(&selection, binaries, first, end);
        else
            take(&selection, binary);
    }
    take_missing(&selection, binaries, 0, binaries->len);
    if (!selection.taken->len)
        g_ptr_array_extend(selection.taken, (GPtrArray *)binaries, NULL, NULL);
    return selection.taken;
}
