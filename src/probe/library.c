/* The version of each library in the table. */
#include "binary/elf.h"
#include "locate/files.h"
#include "model/dll.h"
#include "probe/nvrtc.h"
#include "probe/probe.h"

#include <string.h>

static gpucheck_version decode(const library_info *info, int number)
{
    if (number > 0 && number < 1000 && info->call == ASK_RETURNED)
        return VERSION(number, -1);
    return number > 0 ? version_decode(info->encoding, (uint64_t)number) : NO_VERSION;
}

static int ask_version(const library_info *info, os_function function, gpucheck_version *version)
{
    int parts[] = {0, -1, -1};
    int result = 0;
    switch (info->call) {
    case ASK_ENCODED:
        result = ((int (*)(int *))function)(&parts[0]);
        *version = decode(info, parts[0]);
        return result;
    case ASK_RETURNED:
        *version = decode(info, ((int (*)(void))function)());
        return 0;
    case ASK_MAJOR_MINOR:
        result = ((int (*)(int *, int *))function)(&parts[0], &parts[1]);
        break;
    case ASK_PROPERTY:
        for (int part = 0; part < COUNT_OF(parts) && !result; part++)
            result = ((int (*)(int, int *))function)(part, &parts[part]);
        break;
    case ASK_OWN_PROBE:
        break;
    }
    *version = (gpucheck_version){parts[0], parts[1], parts[2]};
    return result;
}

static gpucheck_version version_in_own_name(const probe *run, const char *path)
{
    return version_in_file_name(OS_IS_WINDOWS ? soname_of_dll(run->memory, path_name(path)) : path);
}

/* For the releases that cannot say: a soname alone tells only the major. */
static gpucheck_version version_by_name(probe *run)
{
    const gpucheck_version named =
        version_in_own_name(run, or_else(real_path(run->memory, run->file), run->file));
    return named.patch >= 0 || named.major < 11 ? named : VERSION(named.major, -1);
}

/* Before 12 the version call starts the driver, and fails where there is no GPU. On Windows, 13
 * hands it to a part of the driver. */
static bool cudart_needs_driver(const probe *run)
{
    return run->request->subject == GPUCHECK_LIBRARY_CUDART &&
           (version_in_own_name(run, run->file).major < 12 ||
            (OS_IS_WINDOWS && version_in_own_name(run, run->file).major > 12));
}

static void read_version(probe *run, const library_info *info)
{
    const int subject = run->request->subject;
    const os_function function = os_library_function(run->library, info->version_symbol);
    probe_step(run, info->version_symbol);
    gpucheck_version version = NO_VERSION;
    const int result = function ? ask_version(info, function, &version) : 0;
    const bool came_later =
        !function && (subject == GPUCHECK_LIBRARY_NVJITLINK || subject == GPUCHECK_LIBRARY_NCCL);
    if (!result && version_known(version))
        run->facts->version = version;
    else if (came_later || (result && cudart_needs_driver(run)) || (function && !result))
        run->facts->version = version_by_name(run);
    else
        probe_fail(run, function ? FAULT_CALL : FAULT_NO_SYMBOL, result);
}

static void read_cudnn(probe *run)
{
    struct {
        size_t (*cudnnGetVersion)(void);
        size_t (*cudnnGetCudartVersion)(void);
    } api;
    if (!probe_bind(run, NEEDED "cudnnGetVersion\0" OPTIONAL "cudnnGetCudartVersion\0", &api))
        return;
    run->facts->version = version_decode(ENCODING_WIDENED, CALL(run, &api, cudnnGetVersion, ));
    if (!version_known(run->facts->version))
        probe_fail(run, FAULT_NONSENSE, 0);
    else if (api.cudnnGetCudartVersion)
        run->facts->cudnn.cuda =
            version_decode(ENCODING_CUDA, CALL(run, &api, cudnnGetCudartVersion, ));
}

/* No call tells. A CUDA build holds GPU code, and only a CPU build holds this refusal. */
static answer warpctc_is_for_gpus(probe *run)
{
    elf_file elf;
    elf_section_list sections;
    elf_open(&elf, run->memory, run->file);
    elf_read_sections(&elf, &sections);
    answer for_gpus =
        elf_mentions(&elf, "not compiled with GPU support") ? ANSWER_NO : ANSWER_UNKNOWN;
    FOR_EACH (section, sections)
        if (text_equals(section->name, ".nv_fatbin"))
            for_gpus = ANSWER_YES;
    elf_close(&elf);
    return for_gpus;
}

bool probe_library(probe *run)
{
    if (run->facts->source == SOURCE_HOST && cudart_needs_driver(run))
        return false;
    if (!probe_load(run))
        return true;
    const gpucheck_library library = run->request->subject;
    if (library == GPUCHECK_LIBRARY_CUDNN)
        read_cudnn(run);
    else
        read_version(run, library_info_of(library));
    if (library == GPUCHECK_LIBRARY_NVRTC)
        nvrtc_read_capabilities(run);
    if (library == GPUCHECK_LIBRARY_WARPCTC)
        run->facts->warpctc_gpu_build = warpctc_is_for_gpus(run);
    return true;
}
