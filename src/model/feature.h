/* Number formats, and which devices have them. */
#pragma once

#include "model/facts.h"

enum { FEATURE_COUNT = GPUCHECK_FEATURE_TENSOR_CORES + 1 };

static inline bool feature_is_valid(gpucheck_feature feature)
{
    return (unsigned)feature < FEATURE_COUNT;
}

/* "fp64"; and back, or -1. */
const char *feature_key(gpucheck_feature feature);
int feature_by_key(const char *key);

/* "double precision" */
const char *feature_title(gpucheck_feature feature);

gpucheck_version feature_first_capability(gpucheck_feature feature);

answer cuda_has_feature(const cuda_device *device, gpucheck_feature feature);
answer opencl_has_feature(const opencl_device *device, gpucheck_feature feature);

typedef struct {
    gpucheck_version version;
    const char *extensions;
    uint64_t double_config; /* 0 if the query failed */
    answer compiler_fp64;   /* __opencl_c_fp64, from OpenCL 3.0 */
} opencl_indicators;

void opencl_set_features(opencl_device *device, const opencl_indicators *indicators);
