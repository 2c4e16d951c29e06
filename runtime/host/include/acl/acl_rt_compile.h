// Here only to say why a program that compiles kernels as it runs does not build.
#pragma once

#error "davsim has no run-time compilation (aclrtc); compile the kernel with davsim cc"
