// Saves a preamble in passing. At its end the process forks: the child writes it down, while the parent parses on as it
// would with no cache. So nothing is parsed twice, and whatever goes wrong with the saving goes unnoticed.
#pragma once

#include "tools/cc/preamble/entry.h"
#include "tools/cc/preamble/resumable_action.h"

namespace davsim::cc {

// As CompilerInstance::ExecuteAction. `own_folder` has the code that the user is likely to edit.
bool execute_and_record(clang::CompilerInstance& compiler, ResumableAction& action, const PreambleEntry& entry,
                        const std::filesystem::path& own_folder, const Lessons& lessons);

// Call it before the process ends, so that the next compilation finds the preambles.
void await_preambles();

}  // namespace davsim::cc
