/* Text is UTF-8 and paths have forward slashes everywhere but in the calls to Windows. All of these
 * give memory from malloc, or null with errno set. */
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

wchar_t *wide_text(const char *text);
char *narrow_text(const wchar_t *text);

/* In the form that has no length limit. */
wchar_t *wide_path(const char *path);
char *narrow_path(const wchar_t *path);

/* A copy that lives for ever, one for equal texts. Frees `text`, which may be null. */
const char *keep_for_ever(char *text);

int errno_of(DWORD error);

/* The longest path or variable, with its NUL. */
enum { LONGEST_WIDE = 32768 };
