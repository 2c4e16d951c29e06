// The path by which kernels include tiles and global tensors.
#pragma once

#include <pto/global_tensor.h>
#include <pto/tile.h>
