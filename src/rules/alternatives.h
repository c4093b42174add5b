/* The copies that were probed besides the loader's first choice. For the program only. */
#pragma once

#include "rules/judge.h"

/* In a saved report, puts forward the major that the build would have asked the loader for. */
void choose_builds_sonames(pool *memory, const build *described, machine *known);

/* What `judge` does, and what only the program adds: the report's remarks on health, and the
 * wheels' copies, which Python frameworks preload in place of the loader's. */
void judge_machine(judgement *judged);
