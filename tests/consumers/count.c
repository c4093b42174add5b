/* What each consumer runs. It fails if the driver was loaded here, and not in a child. */
#define _GNU_SOURCE /* NOLINT */
#include <dlfcn.h>
#include <gpucheck/gpucheck.h>
#include <stdio.h>

int count_devices(void)
{
    static const gpucheck_build build = GPUCHECK_BUILD("consumer", "CONSUMER");
    int count = 0;
    const gpucheck_status status = gpucheck_cuda_device_count(&count);
    printf("%s %d %d\n", gpucheck_status_text(status), count, gpucheck_warn(&build));
    return dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD) != NULL;
}
