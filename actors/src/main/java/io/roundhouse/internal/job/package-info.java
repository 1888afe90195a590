/** A rank's life: finding rails, meeting the other ranks, starting the actors, closing. */
@NullMarked
package io.roundhouse.internal.job;

import org.jspecify.annotations.NullMarked;
