#include "os/loader.h"

#include "os/system.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* glibc does not reset the lock of dl_iterate_phdr in a forked child, where the next dlopen would
 * then hang. So fork waits for our walks to end, and new ones wait for fork. Both waits are
 * bounded, as another fork handler may hold what a walk needs, or may call us. */
enum { LONGEST_GATE_MS = 1000 };
static atomic_int walkers;
static atomic_int forkers;

static bool await_zero(atomic_int *count)
{
    const int64_t deadline_ms = os_now_ms() + LONGEST_GATE_MS;
    for (int now; (now = *count);) {
        if (os_now_ms() >= deadline_ms)
            return false;
        os_wait_for_change(count, now, os_now_ms() + 2);
    }
    return true;
}

static void before_fork(void)
{
    forkers++;
    await_zero(&walkers);
}

static void after_fork_in_parent(void)
{
    forkers--;
    os_wake_waiters(&forkers);
}

static void after_fork_in_child(void)
{
    forkers = 0;
    walkers = 0;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

static int walk_modules(int (*visit)(struct dl_phdr_info *, size_t, void *), void *data)
{
    for (walkers++; forkers;) {
        walkers--;
        const bool in_time = await_zero(&forkers);
        walkers++;
        if (!in_time)
            break;
    }
    const int result = dl_iterate_phdr(visit, data);
    if (--walkers == 0 && forkers)
        os_wake_waiters(&walkers);
    return result;
}

typedef struct {
    uintptr_t caller;
    void (*visit)(void *context, const os_module *module);
    void *context;
} module_walk;

/* NOLINTBEGIN(performance-no-int-to-ptr): the loader gives addresses as integers. */
static const char *string_table(const struct dl_phdr_info *info, const ElfW(Dyn) * dynamic)
{
    for (; dynamic->d_tag != DT_NULL; dynamic++) {
        if (dynamic->d_tag != DT_STRTAB)
            continue;
        /* glibc relocates this entry unless it is read-only; musl never does. */
        const uintptr_t value = dynamic->d_un.d_ptr;
        return (const char *)(value < info->dlpi_addr ? value + info->dlpi_addr : value);
    }
    return NULL;
}

static int visit_module(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    const module_walk *walk = data;
    os_module module = {.name = info->dlpi_name ? info->dlpi_name : ""};
    const ElfW(Dyn) *dynamic = NULL;
    for (int index = 0; index < info->dlpi_phnum; index++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[index];
        const uintptr_t start = info->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_DYNAMIC)
            dynamic = (const ElfW(Dyn) *)start;
        if (segment->p_type == PT_LOAD && walk->caller - start < segment->p_memsz)
            module.is_caller = true;
    }
    const char *strings = dynamic ? string_table(info, dynamic) : NULL;
    if (!strings)
        return 0;
    module.address = dynamic;

    size_t entry_count = 0;
    while (dynamic[entry_count].d_tag != DT_NULL)
        entry_count++;
    const char **needed = module.is_caller ? calloc(entry_count + 1, sizeof *needed) : NULL;
    if (module.is_caller && !needed)
        return -1;
    for (size_t index = 0, needed_count = 0; index < entry_count; index++) {
        const ElfW(Dyn) *entry = &dynamic[index];
        if (entry->d_tag == DT_SONAME)
            module.soname = strings + entry->d_un.d_val;
        else if (entry->d_tag == DT_RPATH)
            module.rpath = strings + entry->d_un.d_val;
        else if (entry->d_tag == DT_RUNPATH)
            module.runpath = strings + entry->d_un.d_val;
        else if (entry->d_tag == DT_NEEDED && needed)
            needed[needed_count++] = strings + entry->d_un.d_val;
    }
    module.needed = needed;
    walk->visit(walk->context, &module);
    free(needed);
    return 0;
}
/* NOLINTEND(performance-no-int-to-ptr) */

bool os_each_module(const void *caller, void (*visit)(void *context, const os_module *module),
                    void *context)
{
    return walk_modules(visit_module, &(module_walk){(uintptr_t)caller, visit, context}) == 0;
}

static int read_generation(struct dl_phdr_info *info, size_t size, void *generation)
{
    (void)size;
    *(uint64_t *)generation = info->dlpi_adds + info->dlpi_subs;
    return 1;
}

uint64_t os_load_generation(void)
{
    uint64_t generation = 0;
    walk_modules(read_generation, &generation);
    return generation;
}

static char *mapped_path(uintptr_t address)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps)
        return NULL;
    char *line = NULL;
    char *path = NULL;
    for (size_t size = 0; getline(&line, &size, maps) > 0;) {
        char *cursor = NULL;
        const uintptr_t start = strtoumax(line, &cursor, 16);
        if (address < start || address >= strtoumax(cursor + 1, NULL, 16))
            continue;
        const char *name = strchr(line, '/');
        path = name ? strndup(name, strcspn(name, "\n")) : NULL;
        break;
    }
    free(line);
    fclose(maps);
    return path;
}

static struct link_map *module_at(const void *address)
{
    Dl_info info;
    struct link_map *map = NULL;
    return dladdr1(address, &info, (void **)&map, RTLD_DL_LINKMAP) ? map : NULL;
}

char *os_module_path(const void *address)
{
    const struct link_map *map = module_at(address);
    /* A relative name is wrong once the host has changed folder. */
    return map && map->l_name[0] == '/' ? strdup(map->l_name) : mapped_path((uintptr_t)address);
}

bool os_each_search_folder(const void *address, void (*visit)(void *context, const char *folder),
                           void *context)
{
    struct link_map *map = module_at(address);
    Dl_serinfo size;
    if (!map || dlinfo(map, RTLD_DI_SERINFOSIZE, &size) != 0)
        return false;
    Dl_serinfo *list = malloc(size.dls_size);
    if (!list)
        return false;
    list->dls_size = size.dls_size;
    list->dls_cnt = size.dls_cnt;
    const bool listed = dlinfo(map, RTLD_DI_SERINFO, list) == 0;
    const Dl_serpath *folders = list->dls_serpath;
    for (unsigned index = 0; listed && index < list->dls_cnt; index++)
        visit(context, folders[index].dls_name);
    free(list);
    return listed;
}

bool os_load_error_means_absent(const char *name, const char *error)
{
    /* The loader names the full path of a file that it found, and any missing dependency. */
    const size_t length = strlen(name);
    return !strchr(name, '/') && strncmp(error, name, length) == 0 && error[length] == ':' &&
           (strstr(error, strerror(ENOENT)) || strstr(error, "ELFCLASS"));
}

bool os_loader_may_find(const char *soname)
{
    void *library = dlopen(soname, RTLD_LAZY | RTLD_NOLOAD);
    if (library) {
        dlclose(library);
        return true;
    }
    const char *error = dlerror();
    const bool absent = error && os_load_error_means_absent(soname, error);
    return !absent;
}

void *os_library_borrow(const char *name)
{
    void *library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    if (!library)
        dlerror();
    return library;
}

void os_library_return(void *library)
{
    dlclose(library);
}

void *os_library_load(const char *name, const char **error)
{
    /* With lazy binding, a missing symbol ends the process at the call. */
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    *error = library ? NULL : dlerror();
    return library;
}

os_function os_library_function(void *library, const char *name)
{
    const void *symbol = dlsym(library, name);
    if (!symbol)
        dlerror();
    os_function function = NULL;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

const void *os_library_address(void *library)
{
    struct link_map *map = NULL;
    return dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 ? map->l_ld : NULL;
}
