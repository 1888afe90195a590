/**
 * The actor through which all of a rank's messages pass: queues, order, credit and large messages.
 */
@NullMarked
package io.roundhouse.internal.messaging;

import org.jspecify.annotations.NullMarked;
