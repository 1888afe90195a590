/**
 * The plumbing of solvers and training loops. A {@link io.roundhouse.toolkit.Domain} divides a grid
 * among the ranks, and {@link io.roundhouse.toolkit.Buckets} reduces gradients. Each talks on its
 * own duplicate of a communicator, so it never meets the program's messages.
 */
@NullMarked
package io.roundhouse.toolkit;

import org.jspecify.annotations.NullMarked;
