/** What a launcher tells a rank, through variables or PMI, and how the rank then joins its job. */
@NullMarked
package io.roundhouse.internal.transport.launcher;

import org.jspecify.annotations.NullMarked;
