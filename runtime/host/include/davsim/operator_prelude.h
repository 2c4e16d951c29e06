// What operators' host code uses without including or declaring it, since the toolkit's headers happen to.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <functional>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "base/dlog_pub.h"
#include "securec.h"

namespace AscendC {}
namespace ge {}
namespace gert {}
namespace ops {}
namespace optiling {}

using std::map;
using std::string;
using std::vector;
