/* A minimal OpenCL loader, for the platforms that have no real one at hand. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <CL/cl_icd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void *lookup_function(const char *name);

static void add_platform(lookup_function *look_up, cl_uint room, cl_platform_id *platforms,
                         cl_uint *count)
{
    if (look_up && *count < room)
        *count += ((clIcdGetPlatformIDsKHR_fn)look_up("clIcdGetPlatformIDsKHR"))(
                      1, &platforms[*count], NULL) == 0;
}

#ifdef _WIN32
/* Its one driver is linked in. */
static void add_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    add_platform(clGetExtensionFunctionAddress, room, platforms, count);
}
#else
#include <dlfcn.h>
#include <glob.h>
#include <stdbool.h>

/* Of tests/hosts/failures.c, which is there to test our code and not this. */
__attribute__((weak)) void failures_hold(bool on);

static void add_library(const char *name, cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    void *library = name && *name ? dlopen(name, RTLD_NOW) : NULL;
    add_platform(library ? (lookup_function *)dlsym(library, "clGetExtensionFunctionAddress")
                         : NULL,
                 room, platforms, count);
}

static void add_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    if (failures_hold)
        failures_hold(true);
    const char *vendors = getenv("OCL_ICD_VENDORS");
    char text[4096];
    glob_t files = {0};
    snprintf(text, sizeof text, "%s/*.icd", vendors);
    if (glob(text, 0, NULL, &files) != 0)
        add_library(vendors, room, platforms, count);
    for (size_t index = 0; index < files.gl_pathc; index++) {
        FILE *file = fopen(files.gl_pathv[index], "r");
        if (fscanf(file, "%4095[^\n]", text) == 1)
            add_library(text, room, platforms, count);
        fclose(file);
    }
    globfree(&files);
    if (failures_hold)
        failures_hold(false);
}
#endif

#define DISPATCH(object) (*(const cl_icd_dispatch **)(object))

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    *count = 0;
    add_platforms(room, platforms, count);
    return *count ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info which, size_t room, void *value,
                         size_t *size)
{
    return DISPATCH(platform)->clGetPlatformInfo(platform, which, room, value, size);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                      cl_device_id *devices, cl_uint *count)
{
    return DISPATCH(platform)->clGetDeviceIDs(platform, type, room, devices, count);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info which, size_t room, void *value,
                       size_t *size)
{
    return DISPATCH(device)->clGetDeviceInfo(device, which, room, value, size);
}
