// The name under which operators include ListTensorDesc.
#pragma once

#include <ascendc/tensor_list.h>
