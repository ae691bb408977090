#include "kernels.h"

#ifdef __x86_64__
#define LANES 8
#define KERNELS oomph_avx2_kernels
#include "path.h"
#endif
