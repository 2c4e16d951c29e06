// Here only to say why a SIMT program does not build.
#pragma once

#error "davsim does not simulate SIMT code"
