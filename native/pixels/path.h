/* One vector path: every kernel at a width of LANES pixels, in a table called KERNELS. */
#pragma once

#include "blur.h"
#include "finish.h"
#include "particles.h"
#include "warp.h"

const Kernels KERNELS = {warp, split, blur, shrink, enlarge, finish, particles};
