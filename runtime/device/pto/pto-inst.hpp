// The bundled PTO tile library. docs/pto.md lists what it offers.
#pragma once

#include <pto/matrix/load.h>
#include <pto/matrix/multiply.h>
#include <pto/matrix/operands.h>
#include <pto/matrix/results.h>
#include <pto/ops/convert.h>
#include <pto/ops/elementwise.h>
#include <pto/ops/load_store.h>
#include <pto/ops/move.h>
#include <pto/ops/print.h>
#include <pto/ops/quantize.h>
#include <pto/ops/rows.h>
#include <pto/common/constants.hpp>
#include <pto/common/pto_tile.hpp>
