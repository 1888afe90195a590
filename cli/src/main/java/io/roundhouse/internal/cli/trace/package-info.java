/** Records the ranks' events, and merges them into one timeline. */
@NullMarked
package io.roundhouse.internal.cli.trace;

import org.jspecify.annotations.NullMarked;
