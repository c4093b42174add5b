/* Fixes for NVIDIA's pip wheels, as exact commands. */
#pragma once

#include "rules/rule.h"

bool is_in_wheel(const location *file);

/* Null outside a Python environment, or if the wheel's name cannot be told. */
const char *pip_install_command(judgement *trial, gpucheck_library library,
                                gpucheck_version at_least, gpucheck_version below);

/* For a file of an installed wheel; else null. */
const char *pip_reinstall_command(judgement *trial, const char *path);

finding wheel_conflict(judgement *trial, gpucheck_library library);

/* The file is not the release that its wheel's record says. */
finding wheel_overwritten(judgement *trial, gpucheck_library library, const facts *found);
