/* One binary, with no link to libcuda or NVRTC, that offers runtime compilation where it works and
 * starts cleanly where it does not. */
#include <dlfcn.h>
#include <gpucheck/gpucheck.h>
#include <stdio.h>

int main(void)
{
    const char *target = NULL;
    const char *reason = NULL;
    if (gpucheck_nvrtc_usable(NULL, 0, &target, &reason) != GPUCHECK_OK) {
        printf("runtime compilation is off: %s\n", reason);
        return 0;
    }
    /* The file that has just compiled a trial kernel. */
    const char *path = NULL;
    if (gpucheck_get_text(NULL, GPUCHECK_LOADED_PATH, GPUCHECK_LIBRARY_NVRTC, &path) !=
            GPUCHECK_OK ||
        !dlopen(path, RTLD_NOW))
        return 1;
    printf("compiling with %s and --gpu-architecture=%s\n", path, target);
    return 0;
}
