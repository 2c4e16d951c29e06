// Here only to say why a program that runs converted models does not build.
#pragma once

#error "davsim cannot run the offline models that atc makes from ONNX, TensorFlow or single operators"
