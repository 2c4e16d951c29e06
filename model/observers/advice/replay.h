// A scalar program that follows a script.
#pragma once

#include "model/observers/advice/script.h"

namespace davsim::model {

// Does what the script has for the running block and core. Block b follows the script's block b modulo their number.
void replay(const Script& script);

}  // namespace davsim::model
