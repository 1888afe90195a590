/** How the ranks of a job find each other, and the control messages that they then swap. */
@NullMarked
package io.roundhouse.internal.transport.bootstrap;

import org.jspecify.annotations.NullMarked;
