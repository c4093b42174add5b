/* Compiled as C99, C++11 and CUDA, with the vendor's headers before or after ours. */
#ifdef VENDOR_FIRST
#include <cuda_runtime_api.h>
#include <cudnn.h>
#endif

#include <gpucheck/gpucheck.h>

#ifdef VENDOR_LAST
#include <cuda_runtime_api.h>
#include <cudnn.h>
#endif

#include <stdio.h>

int main(void)
{
    static const gpucheck_build build = GPUCHECK_BUILD("header", "HEADER");
    const gpucheck_library_use use = GPUCHECK_USE(GPUCHECK_LIBRARY_CUDNN, GPUCHECK_USE_STATIC);
    const gpucheck_options options = GPUCHECK_OPTIONS;
    printf("%s %s %s\n", build.cudart_version, build.cudnn_version,
           gpucheck_status_text(GPUCHECK_OK));
    return !use.size || !options.size;
}
