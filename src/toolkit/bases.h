/* The base folders to search below, in the order that docs/find.md gives. */
#pragma once

#include "toolkit/search.h"

typedef struct {
    const char *path;   /* may be a pattern, and need not exist; null for the loader's cache */
    const char *origin; /* "CUDA_HOME"; null if it is not worth telling the user */
    bool chosen;        /* by the user, in place of the defaults */
} base;

typedef LIST(base) base_list;

base_list bases_of_component(search *run, component which);

/* Those that serve every component: --path, or else TF_CUDA_PATHS, or else the defaults. */
base_list general_bases(search *run);
base_list default_bases(pool *memory);

/* The folders that one base stands for. */
text_list base_folders(search *run, const base *each, component which);
