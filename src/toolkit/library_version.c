#include "toolkit/library_version.h"

#include "locate/cudnn_parts.h"
#include "toolkit/paths.h"

#define NCCL_BANNER "NCCL version "

/* The banner that NCCL_DEBUG=VERSION prints: "NCCL version 2.28.9+cuda13.0". */
static gpucheck_version nccl_banner(const elf_file *elf, const elf_section *constants)
{
    const uint64_t end = constants->offset + constants->size;
    uint64_t offset = constants->offset;
    while (elf_find_bytes(elf, &offset, end, NCCL_BANNER, strlen(NCCL_BANNER))) {
        offset += strlen(NCCL_BANNER);
        char text[16] = "";
        const char *cursor = text;
        os_file_read(&elf->file, offset, text, sizeof text - 1);
        const gpucheck_version version = version_read(&cursor);
        if (version_known(version) && version.patch >= 0)
            return version;
    }
    return NO_VERSION;
}

/* NVRTC's companion is named by the release. */
static gpucheck_version nvrtc_builtins(pool *memory, const library_file *file, int major)
{
    const text_list paths = paths_matching(memory, path_folder(memory, file->path),
                                           pool_format(memory, "libnvrtc-builtins.so.%d.*", major));
    return paths.count ? version_in_file_name(paths.items[0]) : NO_VERSION;
}

/* warp-ctc states its version only in a function that returns a constant, so read that code. */
static gpucheck_version warpctc_constant(const elf_file *elf)
{
    const char *name = library_info_of(GPUCHECK_LIBRARY_WARPCTC)->version_symbol;
    unsigned char code[16];
    for (size_t size = 6; size <= sizeof code; size++) {
        if (!elf_read_symbol(elf, name, code, size))
            continue;
        /* x86-64: mov eax, N; perhaps pop rbp; ret. */
        const size_t end = size - 1 - (code[size - 2] == 0x5d);
        if (code[size - 1] == 0xc3 && end >= 5 && code[end - 5] == 0xb8 &&
            memcmp(&code[end - 3], "\0\0\0", 3) == 0)
            return VERSION(code[end - 4], -1);
        /* Arm: mov w0, N; ret. */
        if (size >= 8 && memcmp(&code[size - 6], "\x80\x52\xc0\x03\x5f\xd6", 6) == 0)
            return VERSION((code[size - 7] << 8 | code[size - 8]) >> 5, -1);
    }
    return NO_VERSION;
}

static gpucheck_version version_by_names(component which, const library_file *file)
{
    /* The soname wins over a file that was renamed, or that is named by year, as CUPTI's is. */
    const gpucheck_version by_soname = version_in_file_name(file->soname);
    gpucheck_version version = file->version;
    if (version_known(by_soname) && (by_soname.major != version.major || version.minor < 0))
        version = by_soname;
    if (which == COMPONENT_CUPTI && version.major > 2000)
        return NO_VERSION;
    /* libcudart.so.11.0 and libnvrtc.so.11.2 serve the later releases of 11 too. */
    if (component_in_toolkit(which) && version.major == 11 && version.patch < 0)
        version.minor = -1;
    return version;
}

gpucheck_version library_version(host *process, const elf_file *elf, const elf_section *constants,
                                 component which, const library_file *file)
{
    pool *memory = process->memory;
    const gpucheck_version named = version_by_names(which, file);
    if (version_known(named) && named.patch >= 0)
        return named;
    gpucheck_version inside = NO_VERSION;
    if (which == COMPONENT_CUDNN) {
        const char *soname = pool_format(memory, "libcudnn.so.%d", named.major);
        inside = cudnn_file_version(process, &(location){.soname = soname, .path = file->path});
    } else if (which == COMPONENT_NCCL) {
        inside = nccl_banner(elf, constants);
    } else if (which == COMPONENT_NVRTC) {
        inside = nvrtc_builtins(memory, file, named.major);
    } else if (which == COMPONENT_WARPCTC) {
        inside = warpctc_constant(elf);
    }
    return version_known(inside) ? inside : named;
}
