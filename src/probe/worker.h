/* A request as a child's arguments, and the child that serves it. */
#pragma once

#include "probe/probe.h"

/* Ends with a null; null if memory ran out. */
const char *const *worker_arguments(pool *memory, const probe_request *request);
