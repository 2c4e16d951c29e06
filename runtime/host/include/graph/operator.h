// Here only to say why a program that builds graphs of operators does not build.
#pragma once

#error "davsim has no graph engine (GE); launch the kernel with <<<>>>"
