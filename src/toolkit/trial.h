/* Compiles and links a small program against a package, and never runs it. */
#pragma once

#include "toolkit/installation.h"

typedef struct {
    text_list compiler; /* with the arguments that are part of $CC */
    text_list flags;
} trial_options;

typedef struct {
    const char *failure; /* null if it linked */
    text_list command;
    const char *output;
} trial;

/* Reads $CC and the lines of flags. Returns what is wrong with them, or null. */
const char *trial_read_options(pool *memory, text_list flag_lines, trial_options *options);

static inline bool has_trial(component which)
{
    return which == COMPONENT_CUDNN || which == COMPONENT_WARPCTC;
}

/* `cuda` is the build's own, or null to look for one. */
trial trial_build(search *run, const trial_options *options, const package *found,
                  const package *cuda);
