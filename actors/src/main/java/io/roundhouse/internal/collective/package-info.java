/** Runs schedules: one pooled actor for each pending collective. */
@NullMarked
package io.roundhouse.internal.collective;

import org.jspecify.annotations.NullMarked;
