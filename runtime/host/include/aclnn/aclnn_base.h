// Here only to say why a program that calls aclnn operators does not build.
#pragma once

#error "davsim has no aclnn operators; launch the kernel with <<<>>>"
