/** Uses a communicator from the application's own Akka Typed system. */
@NullMarked
package io.roundhouse.akka;

import org.jspecify.annotations.NullMarked;
