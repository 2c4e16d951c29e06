// There are no graphs. An operator's host code includes this for the types, and any other program is told so.
#pragma once

#include "graph/operator.h"
