/* Why a file does not load. The loader's own message often names the wrong thing: it says "no such
 * file" of one for another processor, and dies of a truncated one. */
#pragma once

#include "locate/lookup.h"

/* A more exact fault than `seen`, from the files that `path` needs; or `seen` itself. */
fault explain_load_failure(host *process, const char *path, fault seen);

/* The same for what dlopen was given: a path, or a name to search for. */
fault explain_named_load_failure(host *process, const char *name, fault seen);
