/**
 * The plumbing of solvers, training loops and task farms. A {@link io.roundhouse.toolkit.Domain}
 * divides a grid among the ranks, {@link io.roundhouse.toolkit.Buckets} reduces gradients, and a
 * {@link io.roundhouse.toolkit.TaskPool} hands out tasks. Each talks on its own duplicate of a
 * communicator, so it never meets the program's messages.
 */
@NullMarked
package io.roundhouse.toolkit;

import org.jspecify.annotations.NullMarked;
