/* What every system's probe child and its host agree on, and the host's buffer for what it hears.
 */
#pragma once

#include "os/child.h"

#define CHILD_MARK_NAME "GPUCHECK_INSIDE_PROBE"
#define CHILD_FLAG "--gpucheck-probe"

/* A process stuck in the driver cannot be killed, so every last wait is bounded. */
enum { CHILD_GRACE_MS = 250 };

/* Makes room for at least one more byte. Returns 0 or an errno. */
int exchange_make_room(os_child *child);
