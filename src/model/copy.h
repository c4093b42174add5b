/* Deep copies of facts. */
#pragma once

#include "model/facts.h"

/* Gives the copy of a text that is not null. `key` is its field's name, or its list's. */
typedef const char *text_filter(void *context, const char *key, const char *text);

/* They share no memory with the original, and give null on failure. */
facts *facts_copy(pool *memory, int subject, const facts *original);
facts *facts_copy_through(pool *memory, int subject, const facts *original, text_filter *filter,
                          void *context);
