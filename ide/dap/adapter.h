/* `vouch dap`: the Debug Adapter Protocol on standard input and output. docs/debugger.md describes
   what it offers. */
#ifndef VOUCH_DAP_ADAPTER_H
#define VOUCH_DAP_ADAPTER_H

#include "driver/arguments.h"

enum exit_status command_dap(struct arguments *arguments);

#endif
