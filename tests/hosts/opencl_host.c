/* A program with OpenCL devices of its own. For each it prints whether a double kernel really
 * builds, and what libgpucheck says of its handle. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <gpucheck/gpucheck.h>
#include <stdio.h>

static bool builds_double_kernel(cl_device_id device)
{
    const char *source = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
                         "kernel void twice(global double *x) { x[0] *= 2.0; }";
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    const bool built = clBuildProgram(program, 1, &device, "", NULL, NULL) == CL_SUCCESS;
    clReleaseProgram(program);
    clReleaseContext(context);
    return built;
}

int main(void)
{
    cl_platform_id platforms[8];
    cl_uint count = 0;
    clGetPlatformIDs(8, platforms, &count);
    for (cl_uint index = 0; index < count; index++) {
        cl_device_id device = NULL;
        if (clGetDeviceIDs(platforms[index], CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS)
            continue;
        bool supported = false;
        const char *reason = NULL;
        const gpucheck_status asked =
            gpucheck_opencl_handle_supports(device, GPUCHECK_FEATURE_FP64, &supported);
        const gpucheck_status other =
            gpucheck_opencl_blas_lacks_fp64(device, CL_OUT_OF_RESOURCES, NULL);
        const gpucheck_status blas =
            gpucheck_opencl_blas_lacks_fp64(device, CL_INVALID_DEVICE, &reason);
        printf("builds %d, supports %s %d, other error %s, invalid device %s: %s\n",
               builds_double_kernel(device), gpucheck_status_text(asked), supported,
               gpucheck_status_text(other), gpucheck_status_text(blas), reason);
    }
    return 0;
}
