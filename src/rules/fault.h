/* Findings for the ways in which any probe can fail. */
#pragma once

#include "rules/rule.h"

finding fault_problem(judgement *trial, int subject, const fault *cause);

finding not_in_report(judgement *trial, int subject);
