// See hccl.h.
#pragma once

#error "davsim simulates one card, and has no multi-card communication (HCCL)"
