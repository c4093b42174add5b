/* Judges a machine and prints the result: the whole of the report and check commands. */
#pragma once

#include "cli/command.h"
#include "rules/judge.h"

/* Returns the exit status. */
int assess(const invocation *call, const build *described, judge_mode mode);
