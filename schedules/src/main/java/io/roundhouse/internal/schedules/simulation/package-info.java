/** Runs all ranks' schedules without a network, to prove them right and to estimate their time. */
@NullMarked
package io.roundhouse.internal.schedules.simulation;

import org.jspecify.annotations.NullMarked;
