/** Particles that migrate between ranks, with a checkpoint. */
@NullMarked
package io.roundhouse.examples.particles;

import org.jspecify.annotations.NullMarked;
