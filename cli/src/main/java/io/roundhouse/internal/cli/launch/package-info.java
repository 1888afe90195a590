/** Starts the processes of a job, relays their output and stops them. */
@NullMarked
package io.roundhouse.internal.cli.launch;

import org.jspecify.annotations.NullMarked;
