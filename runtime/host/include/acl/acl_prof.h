// Here only to say why a program that drives the vendor's profiler does not build.
#pragma once

#error "davsim lacks the profiler's interface (aclprof); use davsim run --report"
