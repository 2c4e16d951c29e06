// The path by which kernels include tiles and global tensors.
#pragma once

#include <pto/base/global_tensor.h>
#include <pto/base/shape_2d.h>
#include <pto/base/tile.h>
#include <pto/matrix/tiles.h>
