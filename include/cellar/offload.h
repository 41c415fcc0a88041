// Message-driven actors with accelerated methods. docs/offload.md is the manual.
#pragma once

#include <cellar/offload/array.h>
#include <cellar/offload/checkpoint.h>
#include <cellar/offload/inbox.h>
#include <cellar/offload/job.h>
#include <cellar/offload/readonly.h>
