// Results as JUnit XML, with one <testsuite> for each shard. Errors are BadInput.
#pragma once

#include "tools/test/suite.h"

namespace davsim::suite {

void write_junit(const std::filesystem::path& file, const std::vector<ShardResults>& shards);

// Reads files that write_junit wrote. They must hold every shard of one suite, once.
std::vector<ShardResults> merge_junit(const std::vector<std::string>& files);

}  // namespace davsim::suite
