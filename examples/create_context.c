/* What a framework does when it creates a GPU context. Include your CUDA and cuDNN headers as
 * usual: GPUCHECK_BUILD records their versions. */
#include <gpucheck/gpucheck.h>
#include <stdio.h>

static bool create_gpu_context(int device)
{
    gpucheck_build build = GPUCHECK_BUILD("myframework", "MYFRAMEWORK");
    build.targets = "7.5;8.0;9.0+PTX";
    build.oldest_tested_cuda = "12.0";
    build.device = device;
    /* It only reports. This framework gives up on an error. */
    return gpucheck_warn(&build) != GPUCHECK_SEVERITY_ERROR;
}

int main(void)
{
    int count = 0;
    const gpucheck_status status = gpucheck_cuda_device_count(&count);
    if (status == GPUCHECK_OK && count == 0) {
        puts("running on the CPU");
        return 0;
    }
    /* Any other status is not "no GPU": go on, and let the warning name the cause. */
    if (!create_gpu_context(0))
        return 1;
    int major = 0;
    int minor = 0;
    if (gpucheck_cuda_compute_capability(0, &major, &minor) == GPUCHECK_OK)
        printf("running on device 0, compute capability %d.%d\n", major, minor);
    return 0;
}
