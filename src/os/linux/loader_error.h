#pragma once

/* dlerror, which counts a shortage and gives "" for none. Clear errno before the call that failed.
 */
const char *loader_error(void);
