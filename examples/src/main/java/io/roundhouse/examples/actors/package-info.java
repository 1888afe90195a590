/** An application with an actor system of its own. */
@NullMarked
package io.roundhouse.examples.actors;

import org.jspecify.annotations.NullMarked;
