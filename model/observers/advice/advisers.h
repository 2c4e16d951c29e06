// Each of these tries one family of changes on a launch's script, and proposes those that save cycles.
#pragma once

#include "model/observers/advice/retimer.h"
#include "model/observers/advice/vector_analyses.h"

namespace davsim::model {

// `cycles` is what the script takes as it is.
struct Subject {
    const Script& script;
    Cycles cycles;
    Retimer& retimer;
};

// The subject with flags in place of its buffer locks, so that a wait keeps its set when steps are moved.
struct FlaggedScript {
    Script script;
    Cycles cycles;
};

Proposals advise_on_cores(const Subject& subject);
Proposals advise_on_copies(const Subject& subject);
Proposals advise_on_vector_functions(const Subject& subject, VectorAnalyses& analyses);
Proposals advise_on_tensor_calls(const Subject& subject, const FlaggedScript& flagged);
Proposals advise_on_prefetching(const Subject& subject, const FlaggedScript& flagged);
Proposals advise_on_synchronisation(const Subject& subject);

}  // namespace davsim::model
