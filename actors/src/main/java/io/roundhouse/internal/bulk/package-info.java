/** Large messages between this rank and one peer, from their envelopes to their last chunks. */
@NullMarked
package io.roundhouse.internal.bulk;

import org.jspecify.annotations.NullMarked;
