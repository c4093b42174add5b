#include "locate/files.h"

#include "os/file.h"

#include <errno.h>

enum { LARGEST_TEXT = 4 << 20 };

typedef struct {
    pool *memory;
    text_list found;
} listing;

static void add_found(void *context, const char *name)
{
    listing *list = context;
    text_list_add(list->memory, &list->found, pool_copy(list->memory, name));
}

/* A shortage must not pass for an empty folder. */
static void note_error(pool *memory, int error)
{
    memory->failed |= os_error_is_shortage(error);
}

text_list names_in_folder(pool *memory, const char *folder)
{
    listing list = {.memory = memory};
    note_error(memory, os_list_folder(folder, add_found, &list));
    return list.found;
}

text_list paths_below(pool *memory, const char *folder, const char *pattern)
{
    static const char *const escapes[][2] = {{"[", "[[]"}, {"*", "[*]"}, {"?", "[?]"}};
    for (int index = 0; index < COUNT_OF(escapes); index++)
        folder = text_replace(memory, folder, escapes[index][0], escapes[index][1]);
    listing list = {.memory = memory};
    note_error(memory, os_glob(path_join(memory, folder, pattern), add_found, &list));
    return list.found;
}

const char *read_trimmed(pool *memory, const char *path)
{
    char *text = os_read_file(path, LARGEST_TEXT, NULL);
    if (!text)
        note_error(memory, errno);
    return text_trim(memory, pool_take(memory, text));
}

const char *real_path(pool *memory, const char *path)
{
    char *real = os_real_path(path);
    if (!real)
        note_error(memory, errno);
    return pool_take(memory, real);
}
