// The bounds-checked functions that the toolkit's c_sec library has. Usable from C and C++. They are inline, so that
// host code needs no library for them.
#pragma once

#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

// NOLINTBEGIN(modernize-use-using, modernize-use-nullptr): C programs include this too.
typedef int errno_t;

#define EOK 0
// With these, the destination has been cleared.
#define EINVAL_AND_RESET 150
#define ERANGE_AND_RESET 162
#define EOVERLAP_AND_RESET 182

#define SECUREC_MEM_MAX_LEN 0x7fffffffUL
#define SECUREC_STRING_MAX_LEN 0x7fffffffUL

// `room` is always the size of the destination.
static inline errno_t davsim_check_destination(const void* to, size_t room) {
    if (room == 0 || room > SECUREC_MEM_MAX_LEN) return ERANGE;
    return to ? EOK : EINVAL;
}

// A count that is too large fills all the room.
static inline errno_t memset_s(void* to, size_t room, int value, size_t count) {
    const errno_t status = davsim_check_destination(to, room);
    if (status != EOK) return status;
    memset(to, value, count < room ? count : room);
    return count <= room ? EOK : ERANGE_AND_RESET;
}

static inline errno_t memmove_s(void* to, size_t room, const void* from, size_t count) {
    const errno_t status = davsim_check_destination(to, room);
    if (status != EOK) return status;
    if (!from || count > room) {
        memset(to, 0, room);
        return from ? ERANGE_AND_RESET : EINVAL_AND_RESET;
    }
    memmove(to, from, count);
    return EOK;
}

static inline errno_t memcpy_s(void* to, size_t room, const void* from, size_t count) {
    const uintptr_t target = (uintptr_t)to, source = (uintptr_t)from;
    const uintptr_t distance = target > source ? target - source : source - target;
    const errno_t status = memmove_s(to, room, from, count);
    if (status != EOK || distance == 0 || distance >= count) return status;
    memset(to, 0, room);
    return EOVERLAP_AND_RESET;
}

static inline errno_t strncpy_s(char* to, size_t room, const char* from, size_t count) {
    const errno_t status = davsim_check_destination(to, room);
    if (status != EOK) return status;
    size_t length = 0;
    while (from && length < count && from[length] != '\0') ++length;
    if (!from || length >= room) {
        to[0] = '\0';
        return from ? ERANGE_AND_RESET : EINVAL_AND_RESET;
    }
    memmove(to, from, length);
    to[length] = '\0';
    return EOK;
}

static inline errno_t strcpy_s(char* to, size_t room, const char* from) { return strncpy_s(to, room, from, room); }

static inline errno_t strncat_s(char* to, size_t room, const char* from, size_t count) {
    errno_t status = davsim_check_destination(to, room);
    if (status != EOK) return status;
    size_t used = 0;
    while (used < room && to[used] != '\0') ++used;
    status = used == room ? EINVAL_AND_RESET : strncpy_s(to + used, room - used, from, count);
    if (status != EOK) to[0] = '\0';
    return status;
}

static inline errno_t strcat_s(char* to, size_t room, const char* from) { return strncat_s(to, room, from, room); }

// These give the length of the text, or -1 if it did not fit. The first two then keep its first `count` characters,
// provided that the room holds them.
static inline int vsnprintf_s(char* to, size_t room, size_t count, const char* format, va_list values) {
    if (davsim_check_destination(to, room) != EOK) return -1;
    const size_t limit = count < room ? count + 1 : room;
    const int length = format ? vsnprintf(to, limit, format, values) : -1;
    if (length >= 0 && (size_t)length < limit) return length;
    if (length < 0 || count >= room) to[0] = '\0';
    return -1;
}

static inline int snprintf_s(char* to, size_t room, size_t count, const char* format, ...) {
    va_list values;
    va_start(values, format);
    const int length = vsnprintf_s(to, room, count, format, values);
    va_end(values);
    return length;
}

static inline int vsprintf_s(char* to, size_t room, const char* format, va_list values) {
    return vsnprintf_s(to, room, room, format, values);
}

static inline int sprintf_s(char* to, size_t room, const char* format, ...) {
    va_list values;
    va_start(values, format);
    const int length = vsprintf_s(to, room, format, values);
    va_end(values);
    return length;
}
// NOLINTEND(modernize-use-using, modernize-use-nullptr)
