#include "rules/error_codes.h"

/* As of CUDA 13.0, cuDNN 8.9 and 9.19, and OpenCL 3.0, from their headers. */
static const error_code cuda_codes[] = {
    {1, false, "an invalid argument"},
    {2, true, "out of memory"},
    {3, true, "not initialised"},
    {4, false, "the driver is shutting down"},
    {34, true, "a stub library"},
    {35, true, "the driver is missing or too old"},
    {36, true, "the call needs a newer driver"},
    {46, true, "the device is busy or barred"},
    {100, true, "no device"},
    {101, true, "no such device"},
    {102, true, "the vGPU is not licensed"},
    {209, true, "no code for this GPU"},
    {214, false, "an uncorrectable memory error"},
    {218, true, "PTX did not compile"},
    {221, true, "the PTX compiler library is missing"},
    {222, true, "the PTX is too new for the driver"},
    {223, true, "JIT compilation is turned off"},
    {304, true, "a system call failed"},
    {500, true, "a symbol was not found"},
    {700, false, "a kernel used an illegal address"},
    {719, false, "a kernel failed"},
    {800, true, "not permitted"},
    {801, true, "not supported"},
    {802, true, "the system is not ready"},
    {803, true, "library and kernel module differ"},
    {804, true, "no forward compatibility on this GPU"},
    {805, true, "cannot reach the MPS server"},
    {999, true, "an unknown internal error"},
    {0},
};

static const error_code cudnn_codes[] = {
    {1, true, "not initialised"},
    {3, false, "a bad parameter"},
    {6, true, "the GPU is not supported"},
    {8, true, "execution failed"},
    {9, false, "that operation is not supported"},
    {14, true, "its parts differ in version"},
    {1001, true, "not initialised"},
    {1002, true, "its parts differ in version"},
    {1008, true, "a part did not load"},
    {2000, false, "a bad parameter"},
    {3000, false, "that operation is not supported"},
    {3007, true, "the GPU is not supported"},
    {4000, true, "an internal error"},
    {5000, true, "execution failed"},
    {5003, true, "execution failed in the CUDA runtime"},
    {0},
};

static const error_code opencl_codes[] = {
    {-1, true, "no device"},
    {-2, true, "the device is not available"},
    {-5, false, "out of resources"},
    {-6, false, "out of host memory"},
    {-11, true, "the program did not build"},
    {-33, true, "an invalid device"},
    {-1001, true, "no platform"},
    {0},
};

const error_code *error_code_of(gpucheck_library library, int code)
{
    const error_code *row = NULL;
    if (library == GPUCHECK_LIBRARY_CUDA_DRIVER || library == GPUCHECK_LIBRARY_CUDART)
        row = cuda_codes;
    else if (library == GPUCHECK_LIBRARY_CUDNN || library == GPUCHECK_LIBRARY_OPENCL)
        row = library == GPUCHECK_LIBRARY_CUDNN ? cudnn_codes : opencl_codes;
    for (; row && row->code; row++)
        if (row->code == code)
            return row;
    return NULL;
}

const char *error_code_text(pool *memory, gpucheck_library library, int code)
{
    const error_code *known = error_code_of(library, code);
    return known ? pool_format(memory, "error %d (%s)", code, known->meaning)
                 : pool_format(memory, "error %d", code);
}
