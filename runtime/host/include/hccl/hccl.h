// Here only to say why a program that communicates between cards does not build.
#pragma once

#error "davsim simulates one card, and has no multi-card communication (HCCL)"
