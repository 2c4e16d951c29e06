// Here only to say why a program that extends PyTorch does not build.
#pragma once

#error "davsim has no adapter for PyTorch (torch_npu); launch the kernel with <<<>>>"
