/** A collective of one's own, written as a schedule. */
@NullMarked
package io.roundhouse.examples.smooth;

import org.jspecify.annotations.NullMarked;
