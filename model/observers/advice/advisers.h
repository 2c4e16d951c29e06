// Each of these tries one family of changes on a launch's script, and proposes those that save cycles.
#pragma once

#include "model/observers/advice/baseline.h"
#include "model/observers/advice/critical_path.h"
#include "model/observers/advice/sync_points.h"
#include "model/observers/advice/vector_analyses.h"

namespace davsim::model {

struct Subject {
    const Script& script;
    const CriticalPath& path;
    Retimer& retimer;
    Baseline& given;  // of that script
    // The same with flags in place of its buffer locks, so that a wait keeps its set when steps are moved.
    Baseline& flagged;
};

Proposals advise_on_cores(const Subject& subject);
Proposals advise_on_copies(const Subject& subject);
Proposals advise_on_vector_functions(const Subject& subject, VectorAnalyses& analyses);
Proposals advise_on_tensor_calls(const Subject& subject);
Proposals advise_on_prefetching(const Subject& subject);
Proposals advise_on_synchronisation(const Subject& subject, const SyncScript& points);

}  // namespace davsim::model
