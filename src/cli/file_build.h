/* Turns the files of `gpucheck check` into a build. */
#pragma once

#include "locate/host.h"
#include "model/binary.h"
#include "model/build.h"
#include "model/finding.h"

typedef struct {
    binary_list files;
    need_list needs;
    host process;   /* as the file with the most GPU code would search */
    finding remark; /* that there is no GPU code */
    bool is_idle;   /* neither the files nor the flags ask anything of a machine */
    location pinned[LIBRARY_COUNT];
} file_build;

/* Adds to what the flags have put in `described`; where both speak, the flags win. */
void file_build_describe(pool *memory, binary_list files, build *described, file_build *result);
