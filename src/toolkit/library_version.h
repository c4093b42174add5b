/* The version of an ELF library. A wheel's file name gives only the major, so look inside too. */
#pragma once

#include "toolkit/library_file.h"

/* `file` has the version in its name. `constants` is its .rodata, which may be empty. */
gpucheck_version library_version(host *process, const elf_file *elf, const elf_section *constants,
                                 component which, const library_file *file);
