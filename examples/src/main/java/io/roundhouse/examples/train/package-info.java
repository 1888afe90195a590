/** Data-parallel training of a small neural network. */
@NullMarked
package io.roundhouse.examples.train;

import org.jspecify.annotations.NullMarked;
