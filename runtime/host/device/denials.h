// Brings the checks the accesses of host code that fail because davsim has closed the memory to it.
#pragma once

#include <csignal>

namespace davsim::host {

// From now on, such a fault is reported and the access then goes through. Other faults go where they went before.
void catch_denials();

// For a fault of a kernel's native code, as when printf is given a string in GM. True if it may try again.
bool admit_kernel(const siginfo_t& signal);

}  // namespace davsim::host
