/** The ways to one peer: which of them a frame or a chunk takes, and whether they still work. */
@NullMarked
package io.roundhouse.internal.route;

import org.jspecify.annotations.NullMarked;
