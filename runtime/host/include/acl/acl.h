// The part of the ACL host interface that davsim provides. Usable from C and C++.
#pragma once

#include "acl/acl_rt.h"
