/* The counters of a bounded, lock-free queue with one writer and one reader. The entries live in
 * an array of the owner's. Nothing that is written can be read until it is published. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

typedef struct {
    uint32_t capacity; /* a power of two, so the counters can wrap */
    uint32_t staged;
    _Atomic uint32_t published, consumed;
} Queue;

static inline uint32_t queue_init(Queue *queue, uint32_t least) {
    for (queue->capacity = 1; queue->capacity < least;) queue->capacity *= 2;
    return queue->capacity;
}

/* The writer's side. */

static inline uint32_t queue_used(Queue *queue) {
    return queue->staged - atomic_load_explicit(&queue->consumed, memory_order_acquire);
}

static inline uint32_t queue_stage(Queue *queue) { return queue->staged++ & (queue->capacity - 1); }

static inline void queue_publish(Queue *queue) {
    atomic_store_explicit(&queue->published, queue->staged, memory_order_release);
}

/* The reader's side. */

static inline uint32_t queue_waiting(Queue *queue) {
    return atomic_load_explicit(&queue->published, memory_order_acquire) -
           atomic_load_explicit(&queue->consumed, memory_order_relaxed);
}

static inline uint32_t queue_index(Queue *queue, uint32_t nth) {
    return (atomic_load_explicit(&queue->consumed, memory_order_relaxed) + nth) & (queue->capacity - 1);
}

static inline void queue_consume(Queue *queue, uint32_t count) {
    if (count) atomic_fetch_add_explicit(&queue->consumed, count, memory_order_release);
}
