// The test edits a copy of this, to see that a build follows its headers.
#pragma once

inline constexpr int kValue = 100;
