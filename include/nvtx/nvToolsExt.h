/* The older name of the same header. */
#include "nvtx3/nvToolsExt.h"
