/** The event loop that a rank's actors run on, and how it plugs into Akka. */
@NullMarked
package io.roundhouse.internal.loop;

import org.jspecify.annotations.NullMarked;
