// Decodes a tiling key into the arguments of a kernel's template, as ASCENDC_TPL_ARGS_DECL packs them.
#pragma once

#include "tools/cc/operator/scan.h"

namespace davsim::cc {

struct TemplateChoice {
    std::vector<std::string> arguments;  // as C++ spells them
    Definitions values;                  // by the arguments' names
    // From the ASCENDC_TPL_ARGS_SEL that has these arguments. Empty if it does not say.
    std::string tiling_struct;
    std::string task_type;
};

// Nothing if the source declares no such arguments. Throws BadInput if it selects none for this key.
std::optional<TemplateChoice> decode_template_key(const Scan& scan, uint64_t key);

}  // namespace davsim::cc
