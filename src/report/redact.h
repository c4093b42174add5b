/* Takes the names of people and machines out of the facts, before they are saved. */
#pragma once

#include "model/facts.h"

typedef struct {
    text_list homes;
    const char *user;
    const char *host;
} identity;

machine machine_redacted(pool *memory, const machine *known, const identity *own);
