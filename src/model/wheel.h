/* How NVIDIA names its pip wheels. */
#pragma once

#include "model/facts.h"

/* The CUDA major in its name; 0 for the plain names that came with CUDA 13. */
int wheel_cuda_major(const wheel *installed);

bool wheel_is_of(const wheel *installed, gpucheck_library library);

/* Whether the wheels for all CUDA majors write the same paths. */
bool wheels_share_files(gpucheck_library library);

/* Whether it installs that file. */
bool wheel_holds(const wheel *installed, gpucheck_library library, const char *soname);

/* Null if the library has no wheel. */
const char *wheel_name(pool *memory, gpucheck_library library, int cuda_major);
