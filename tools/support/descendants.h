// The processes below this one, however deep.
#pragma once

#include <sys/types.h>

#include <set>

namespace davsim::support {

// From now on, a descendant whose parent ends becomes our child, and so stays within reach.
void adopt_orphans();

std::set<pid_t> children();

// Reaps the children that have ended, until it comes to `awaited`.
void reap_orphans(pid_t awaited);

// Kills and reaps all children but `spared`, and those that this leaves to be adopted.
void kill_descendants(std::set<pid_t> spared = {});

// For a child that `parent` has just forked: it gets `signal` when the parent ends, even by SIGKILL.
void tie_to_parent(pid_t parent, int signal);

}  // namespace davsim::support
