/* Who runs this, and where. For the program only: it may load name-service libraries. */
#pragma once

/* Null if not known. They live until the next call. */
const char *os_user_name(void);
const char *os_user_home(void);
const char *os_host_name(void);
