/* A framework as a shared library. It is built against the real headers where they are at hand,
 * and includes them after ours. */
#include <gpucheck/gpucheck.h>

#ifdef HAVE_VENDOR_HEADERS
#include <cuda.h>
#include <cudnn_version.h>
#else
#define CUDA_VERSION 13000
#define CUDNN_MAJOR 9
#define CUDNN_MINOR 19
#define CUDNN_PATCHLEVEL 0
#endif

#include <stdlib.h>

int create_context(void)
{
    static const gpucheck_build build = GPUCHECK_BUILD("myframework", "MYFRAMEWORK");
    return (int)gpucheck_warn(&build);
}

__attribute__((constructor)) static void start(void)
{
    if (getenv("FRAMEWORK_WARNS_AT_LOAD"))
        create_context();
}
