/** What a communicator does in its caller's thread: it checks a call, plans it, and starts it. */
@NullMarked
package io.roundhouse.internal.call;

import org.jspecify.annotations.NullMarked;
