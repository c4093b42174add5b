/* What both ends of a probe child agree on. */
#pragma once

#define CHILD_MARK_NAME "GPUCHECK_INSIDE_PROBE"
#define CHILD_FLAG "--gpucheck-probe"
#define CHILD_END_MARKER UINT64_C(0x646e652d6b636863)

enum {
    CHILD_CHANNEL = 3,
    /* A process stuck in the driver ignores SIGKILL, so every last wait is bounded. */
    CHILD_GRACE_MS = 250,
};
