/* What the vendors' error numbers mean. */
#pragma once

#include "model/library.h"

typedef struct {
    short code;
    bool from_setup; /* the machine or the install can cause it, and not only the program */
    const char *meaning;
} error_code;

/* Null if we do not know it. The runtime shares the driver's numbers. */
const error_code *error_code_of(gpucheck_library library, int code);

/* "error 999 (an unknown internal error)" */
const char *error_code_text(pool *memory, gpucheck_library library, int code);
