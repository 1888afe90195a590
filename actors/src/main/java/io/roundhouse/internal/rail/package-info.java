/** The actors between matching and a device: HCA, rail, copy, post and progress. */
@NullMarked
package io.roundhouse.internal.rail;

import org.jspecify.annotations.NullMarked;
