/** What each rank offers the job, and which rails therefore link which ranks. */
@NullMarked
package io.roundhouse.internal.transport.roster;

import org.jspecify.annotations.NullMarked;
