/* Findings that mean "could not tell". */
#pragma once

#include "rules/rule.h"

finding timed_out(judgement *trial, int subject, const fault *cause, const char *file,
                  const char *call);
finding not_probed(judgement *trial, int subject, const fault *cause);
finding not_in_report(judgement *trial, int subject);
