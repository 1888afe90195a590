/** The messaging actor's state on a message's path: its peers, and what waits to go or come. */
@NullMarked
package io.roundhouse.internal.traffic;

import org.jspecify.annotations.NullMarked;
