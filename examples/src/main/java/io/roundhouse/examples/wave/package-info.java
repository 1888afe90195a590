/** A wave in a periodic cube, written as a chain of stages. */
@NullMarked
package io.roundhouse.examples.wave;

import org.jspecify.annotations.NullMarked;
