/* The copies that were probed besides the loader's first choice. For the program only. */
#pragma once

#include "rules/judge.h"

/* In a saved report, puts forward the major that the build would have asked the loader for. */
void choose_builds_sonames(pool *memory, const build *described, machine *known);

/* Python frameworks preload their wheels, so those copies are judged as well as the loader's. */
void judge_wheel_copies(judgement *judged);
