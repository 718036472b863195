#include "driver/installation.h"

#include "analysis/cfa/storage.h"

char *installed_path(const char *name)
{
    g_autofree char *command = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(command ?: ".");
    return g_build_filename(folder, name, NULL);
}

#define NO_LIBRARY "the library models cannot be loaded; run 'make' again: "

static GBytes *replacement;

void installation_replace_library(GBytes *library)
{
    replacement = library;
}

GBytes *installed_library_bytes(const struct unit *unit, GError **error)
{
    if (replacement)
        return g_bytes_ref(replacement);
    g_autofree char *path = installed_path(
        unit->header.pointer_bits == 32 ? "vouch-library-ilp32.unit" : "vouch-library-lp64.unit");
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (!file)
        g_prefix_error(error, NO_LIBRARY);
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

struct unit *installed_library(const struct unit *unit, GError **error)
{
    g_autoptr(GBytes) bytes = installed_library_bytes(unit, error);
    struct unit *library = bytes ? unit_deserialise(bytes, error) : NULL;
    if (bytes && !library)
        g_prefix_error(error, NO_LIBRARY);
    return library;
}

/* How many words belong to a flag that names an output or writes a side file; 0 for any other. */
static unsigned output_flag_length(char **flag)
{
    if (flag[1] && g_regex_match_simple("^-(o|MF|MT|MQ)$", *flag, G_REGEX_RAW, 0))
        return 2;
    return g_regex_match_simple("^(-[cSE]$|-o|-M|-save-temps|--coverage$|-ftest-coverage$)", *flag,
                                G_REGEX_RAW, 0);
}

/* Users paste whole compile commands, whose outputs are not ours to write. */
static void add_flags(GStrvBuilder *command, char **flags)
{
    while (*flags) {
        unsigned skipped = output_flag_length(flags);
        if (!skipped)
            g_strv_builder_add(command, *flags);
        flags += MAX(skipped, 1);
    }
}

/* A target that lacks the data model gets a flag that its compiler refuses by name. */
static void add_data_model(GStrvBuilder *command, GKeyFile *record, enum data_model model)
{
    bool is_narrow = model == DATA_MODEL_ILP32;
    g_autofree char *flags =
        g_key_file_get_value(record, "data-models", is_narrow ? "ilp32" : "lp64", NULL);
    g_auto(GStrv) words = g_strsplit(flags ?: is_narrow ? "-m32" : "-m64", " ", -1);
    g_strv_builder_addv(command, (const char **)words);
}

GStrvBuilder *compiler_command(const struct options *options, char **flags)
{
    g_autofree char *path = installed_path("vouch-compiler.ini");
    g_autoptr(GKeyFile) record = g_key_file_new();
    g_key_file_load_from_file(record, path, G_KEY_FILE_NONE, NULL);
    g_autofree char *built_for = g_key_file_get_value(record, "compiler", "path", NULL);

    GStrvBuilder *command = g_strv_builder_new();
    g_strv_builder_add(command, g_getenv("VOUCH_CC") ?: built_for ?: "gcc");
    if (options->data_model != DATA_MODEL_NATIVE)
        add_data_model(command, record, options->data_model);
    add_flags(command, flags);
    return command;
}

void compiler_add_source(GStrvBuilder *command, const char *path)
{
    g_strv_builder_add_many(command, "-x", g_str_has_suffix(path, ".i") ? "cpp-output" : "c", path,
                            NULL);
}

char **compiler_command_for(const struct options *options, char **flags, const char *path)
{
    g_autoptr(GStrvBuilder) command = compiler_command(options, flags);
    g_strv_builder_add(command, "-S");
    compiler_add_source(command, path);
    return g_strv_builder_end(command);
}
