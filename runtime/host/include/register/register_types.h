// The attributes with which registering code marks its names.
#pragma once

#define FMK_FUNC_HOST_VISIBILITY
#define FMK_FUNC_DEV_VISIBILITY
#define VAR_UNUSED __attribute__((unused))
#define ATTRIBUTED_DEPRECATED(replacement)

// A name for a registration, of which one file may have several.
#define DAVSIM_JOIN_NOW(first, second) first##second
#define DAVSIM_JOIN(first, second) DAVSIM_JOIN_NOW(first, second)
#define DAVSIM_REGISTRATION DAVSIM_JOIN(davsim_registration_, __COUNTER__)
