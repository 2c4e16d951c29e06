// The vendor's library includes this header of its compiler. The prelude has declared all that it needs.
#pragma once
