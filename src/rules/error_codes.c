#include "rules/error_codes.h"

#include <stdlib.h>
#include <string.h>

/* A table is one text, as rows of a fixed width would be half padding. */
#define CODE(number, source, meaning) #number SOURCE_LETTER_##source meaning "\0"
#define SOURCE_LETTER_PROGRAM "P"
#define SOURCE_LETTER_SETUP "S"
#define SOURCE_LETTER_START_UP "U"

/* clang-format off */
/* As of CUDA 13.0, cuDNN 8.9 and 9.19, and OpenCL 3.0, from their headers. */
static const char cuda_codes[] =
    CODE(1, PROGRAM, "an invalid argument")
    CODE(2, SETUP, "out of memory")
    CODE(3, SETUP, "not initialised")
    CODE(4, PROGRAM, "the driver is shutting down")
    CODE(34, START_UP, "a stub library")
    CODE(35, SETUP, "the driver is missing or too old")
    CODE(36, SETUP, "the call needs a newer driver")
    CODE(46, SETUP, "the device is busy or barred")
    CODE(100, START_UP, "no device")
    CODE(101, SETUP, "no such device")
    CODE(102, START_UP, "the vGPU is not licensed")
    CODE(209, SETUP, "no code for this GPU")
    CODE(214, PROGRAM, "an uncorrectable memory error")
    CODE(218, SETUP, "PTX did not compile")
    CODE(221, SETUP, "the PTX compiler library is missing")
    CODE(222, SETUP, "the PTX is too new for the driver")
    CODE(223, SETUP, "JIT compilation is turned off")
    CODE(304, START_UP, "a system call failed")
    CODE(500, START_UP, "a symbol was not found")
    CODE(700, PROGRAM, "a kernel used an illegal address")
    CODE(719, PROGRAM, "a kernel failed")
    CODE(800, START_UP, "not permitted")
    CODE(801, SETUP, "not supported")
    CODE(802, START_UP, "the system is not ready")
    CODE(803, START_UP, "library and kernel module differ")
    CODE(804, START_UP, "no forward compatibility on this GPU")
    CODE(805, START_UP, "cannot reach the MPS server")
    CODE(999, START_UP, "an unknown internal error");

static const char cudnn_codes[] =
    CODE(1, SETUP, "not initialised")
    CODE(3, PROGRAM, "a bad parameter")
    CODE(6, SETUP, "the GPU is not supported")
    CODE(8, SETUP, "execution failed")
    CODE(9, PROGRAM, "that operation is not supported")
    CODE(14, START_UP, "its parts differ in version")
    CODE(1001, SETUP, "not initialised")
    CODE(1002, START_UP, "its parts differ in version")
    CODE(1008, START_UP, "a part did not load")
    CODE(2000, PROGRAM, "a bad parameter")
    CODE(3000, PROGRAM, "that operation is not supported")
    CODE(3007, SETUP, "the GPU is not supported")
    CODE(4000, SETUP, "an internal error")
    CODE(5000, SETUP, "execution failed")
    CODE(5003, SETUP, "execution failed in the CUDA runtime");

static const char opencl_codes[] =
    CODE(-1, START_UP, "no device")
    CODE(-2, SETUP, "the device is not available")
    CODE(-5, PROGRAM, "out of resources")
    CODE(-6, PROGRAM, "out of host memory")
    CODE(-11, SETUP, "the program did not build")
    CODE(-33, SETUP, "an invalid device")
    CODE(-1001, START_UP, "no platform");
/* clang-format on */

error_code error_code_of(gpucheck_library library, int code)
{
    const char *row = "";
    if (library == GPUCHECK_LIBRARY_CUDA_DRIVER || library == GPUCHECK_LIBRARY_CUDART)
        row = cuda_codes;
    else if (library == GPUCHECK_LIBRARY_CUDNN || library == GPUCHECK_LIBRARY_OPENCL)
        row = library == GPUCHECK_LIBRARY_CUDNN ? cudnn_codes : opencl_codes;
    for (char *source = NULL; *row; row += strlen(row) + 1)
        if (strtol(row, &source, 10) == code)
            return (error_code){(error_source)*source, source + 1};
    return (error_code){0};
}

const char *error_code_text(pool *memory, gpucheck_library library, int code)
{
    const char *meaning = error_code_of(library, code).meaning;
    return pool_format(memory, meaning ? "error %d (%s)" : "error %d", code, meaning);
}
