#include "locate/dependencies.h"

typedef LIST(location) location_list;

static const location *find_named(location_list files, const char *soname)
{
    FOR_EACH (file, files)
        if (text_equals(file->soname, soname))
            return file;
    return NULL;
}

/* Breadth first, as the loader goes. `files` starts with the library, and gains what it needs. */
static fault walk(host *process, location_list *files)
{
    for (int next = 0; next < files->count; next++) {
        const location file = files->items[next];
        if (!file.found_as || file.origin == ORIGIN_LOADED)
            continue;
        const elf_links links = links_of_file(process, file.found_as);
        const folder_list folders = host_folders_of_file(process, file.found_as, &links);
        FOR_EACH (needed, links.needed) {
            if (find_named(*files, *needed) || text_contains(*needed, "/"))
                continue;
            lookup found = lookup_soname(process, folders, *needed);
            found.fault.neighbour = file.found_as;
            if (found.result == LOOKUP_UNUSABLE)
                return found.fault;
            if (found.result == LOOKUP_ABSENT)
                return (fault){FAULT_NO_DEPENDENCY, .file = file.found_as, .detail = *needed};
            LIST_ADD(process->memory, files, &found.file);
        }
    }
    return (fault){0};
}

static const char *between(pool *memory, const char *text, const char *before, const char *after)
{
    const char *start = text ? strstr(text, before) : NULL;
    if (!start)
        return NULL;
    start += strlen(before);
    const char *end = strstr(start, after);
    return pool_copy_part(memory, start, end ? (size_t)(end - start) : strlen(start));
}

/* "A: undefined symbol: S, version V", and "B: version `V' not found (required by A)". NVIDIA
 * names each symbol version after the library that has it. */
static fault read_symbol_error(pool *memory, fault seen, location_list files)
{
    const char *symbol = between(memory, seen.detail, ": undefined symbol: ", ", version ");
    const char *version = between(memory, seen.detail, ": version `", "' not found");
    if (seen.kind != FAULT_LOAD || (!symbol && !version))
        return seen;
    const char *first = between(memory, seen.detail, "", symbol ? ": undefined" : ": version");
    if (version)
        return (fault){FAULT_UNDEFINED, .file = between(memory, seen.detail, "(required by ", ")"),
                       .detail = pool_format(memory, "the symbol version %s", version),
                       .neighbour = first};
    const location *provider =
        find_named(files, or_empty(between(memory, seen.detail, ", version ", "\n")));
    return (fault){FAULT_UNDEFINED, .file = first, .detail = symbol,
                   .neighbour = provider ? provider->found_as : NULL};
}

fault explain_load_failure(host *process, const char *path, fault seen)
{
    if (!path || (seen.kind != FAULT_LOAD && seen.kind != FAULT_SIGNAL && seen.kind != FAULT_EXIT))
        return seen;
    location_list files = {0};
    LIST_ADD(process->memory, &files, (&(location){path_name(path), path, path, ORIGIN_NONE}));
    const fault found = walk(process, &files);
    /* Our search is a model of the loader's, so "missing" needs the loader to agree. */
    const bool disputed = found.kind == FAULT_NO_DEPENDENCY &&
                          !text_contains(seen.detail, OS_IS_WINDOWS ? "(error 126)" : found.detail);
    return found.kind && !disputed ? found : read_symbol_error(process->memory, seen, files);
}

fault explain_named_load_failure(host *process, const char *name, fault seen)
{
    if (!has_text(name) || (seen.kind != FAULT_LOAD && seen.kind != FAULT_SIGNAL) ||
        (strchr(name, '/') && !os_name_exists(name)))
        return seen;
    const lookup found = strchr(name, '/') ? lookup_file(process, name, ORIGIN_NONE)
                                           : lookup_soname(process, process->library_path, name);
    return found.result == LOOKUP_UNUSABLE
               ? found.fault
               : explain_load_failure(process, found.file.found_as, seen);
}
