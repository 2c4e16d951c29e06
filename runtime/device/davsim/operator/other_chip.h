// Stands in for a part of the vendor's library that is for another chip, whose intrinsics this one lacks. Operators
// include such a part in code that they share between chips. A use of one of its names is an error.
#pragma once
