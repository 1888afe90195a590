/** What a rank knows of another: whether it is there, the order of its frames, and its credit. */
@NullMarked
package io.roundhouse.internal.peer;

import org.jspecify.annotations.NullMarked;
