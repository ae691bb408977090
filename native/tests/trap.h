/* Ends the program if a thread allocates, frees, locks or reads a file while `forbidden` is set.
 * The linker must be given --wrap for each of these functions. */
#pragma once

#include <pthread.h>

#include "testing.h"

static _Thread_local bool forbidden;

#define TRAP(type, name, parameters, arguments) \
    type __real_##name parameters;              \
    type __wrap_##name parameters {             \
        CHECK(!(forbidden && #name));           \
        return __real_##name arguments;         \
    }

TRAP(void *, malloc, (size_t size), (size))
TRAP(void *, calloc, (size_t count, size_t size), (count, size))
TRAP(void *, realloc, (void *old, size_t size), (old, size))
TRAP(void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size))
TRAP(int, pthread_mutex_lock, (pthread_mutex_t *mutex), (mutex))
TRAP(FILE *, fopen, (const char *path, const char *mode), (path, mode))

void __real_free(void *memory);
void __wrap_free(void *memory) {
    CHECK(!(forbidden && "free"));
    __real_free(memory);
}
