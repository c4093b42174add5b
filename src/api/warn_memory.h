/* Remembers what gpucheck_warn found for a build, so that calling it again is cheap. */
#pragma once

#include "model/facts.h"

typedef struct warned_build warned_build;

/* The entry for a build with these contents, made if need be; null if memory ran out. */
warned_build *warned_build_for(const gpucheck_build *stated);

/* True if nothing that the last result rests on can have changed. */
bool warned_build_recall(const warned_build *entry, gpucheck_severity *worst);

/* Taken before judging, so that a change meanwhile leads to another look. */
uint64_t warned_build_stamp(void);

void warned_build_record(warned_build *entry, uint64_t stamp, const machine *known,
                         gpucheck_severity worst);
