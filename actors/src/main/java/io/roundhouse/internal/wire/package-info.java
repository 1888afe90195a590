/** What ranks write to each other: frames, chunk headers and the link setup. */
@NullMarked
package io.roundhouse.internal.wire;

import org.jspecify.annotations.NullMarked;
