// ACL's conversions between float and half precision.
#include "acl/acl_base.h"
#include "isa/formats/convert.h"

using davsim::isa::Type;

float aclFloat16ToFloat(aclFloat16 value) { return davsim::isa::decode(Type::F16, value); }

aclFloat16 aclFloatToFloat16(float value) { return static_cast<aclFloat16>(davsim::isa::encode(Type::F16, value)); }
