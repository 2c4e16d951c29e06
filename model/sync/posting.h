// One set or release, on its way from the pipe that makes it to the waits that it ends.
#pragma once

#include <boost/container/small_vector.hpp>
#include <memory>

#include "davsim/site.h"
#include "model/checks/knowledge.h"
#include "model/core_id.h"
#include "model/profile/path.h"

namespace davsim::model {

struct Posting {
    Lane lane;
    const isa::Site* site;
    Knowledge known;  // carried for the race checker, which alone reads it
    Path path;        // and this for the profiler
};

// A cross-core count, or a buffer, may take several to come.
using Postings = boost::container::small_vector<std::shared_ptr<const Posting>, 2>;

}  // namespace davsim::model
