// The path by which kernels include tiles and global tensors.
#pragma once

#include <pto/global_tensor.h>
#include <pto/matrix/tiles.h>
#include <pto/shape_2d.h>
#include <pto/tile.h>
