// Here only to say why a program that registers a framework's operators does not build.
#pragma once

#error "davsim has no adapters for frameworks (ONNX, TensorFlow, GE); launch the kernel with <<<>>>"
