/* A call that fails for want of memory or descriptors, or on a bad disk, looks like a file that is
 * missing or damaged. So every function here counts such failures, and whoever relied on them asks
 * once, afterwards. Another thread's failure counts too, which errs toward "could not tell". */
#pragma once

/* 0 marks the start of the process. */
unsigned os_shortage_mark(void);

/* The errno of the latest, or 0 if there has been none. */
int os_shortage_since(unsigned mark);

/* Each returns the error. The first always counts it, and the second if it is a lack of memory or
 * descriptors. The third also counts a disk's or a mount's, so it is only for a file that is known
 * to be there: the loader passes over a dead mount, and some files in /sys never read. */
int os_note_failure(int error);
int os_note_error(int error);
int os_note_read_error(int error);
