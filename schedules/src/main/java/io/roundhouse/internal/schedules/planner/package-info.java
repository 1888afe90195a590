/** Checks a call, chooses its algorithm and makes its schedule. */
@NullMarked
package io.roundhouse.internal.schedules.planner;

import org.jspecify.annotations.NullMarked;
