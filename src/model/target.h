/* The GPU code that a build holds. */
#pragma once

#include "model/version.h"

typedef struct {
    gpucheck_version capability;
    bool ptx;    /* else a cubin */
    char suffix; /* 'a' for this GPU alone, 'f' for its family, or 0 */
} gpu_target;

typedef LIST(gpu_target) target_list;

bool targets_have(target_list targets, const gpu_target *target);
void targets_add_once(pool *memory, target_list *targets, gpu_target target);

/* Adds the targets of a list as nvcc, PyTorch or CMake write it. Returns null, or a message that
 * quotes the item at fault. */
const char *targets_parse(pool *memory, const char *text, target_list *targets);

/* "sm_90a", "compute_90" */
const char *target_text(pool *memory, gpu_target target);
const char *targets_text(pool *memory, target_list targets);
