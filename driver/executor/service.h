/* `vouch worker` without a file: one request comes in, and its answer goes out. */
#ifndef VOUCH_EXECUTOR_SERVICE_H
#define VOUCH_EXECUTOR_SERVICE_H

#include "driver/arguments.h"

enum exit_status serve_standard_streams(void);

#endif
