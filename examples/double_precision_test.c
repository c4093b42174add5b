/* A test that skips, where it would have failed, on a device without double precision. */
#include <gpucheck/gpucheck.h>
#include <stdio.h>

enum { SKIPPED = 77 }; /* SKIP_RETURN_CODE in CMakeLists.txt */

int main(void)
{
    const char *reason = NULL;
    const gpucheck_status status = gpucheck_opencl_require(0, GPUCHECK_FEATURE_FP64, &reason);
    puts(status == GPUCHECK_OK ? "device 0 has double precision: the test would run here" : reason);
    if (status == GPUCHECK_UNSUPPORTED || status == GPUCHECK_NO_SUCH_DEVICE)
        return SKIPPED;
    /* A broken driver is a failure, not a skip. */
    return status != GPUCHECK_OK;
}
