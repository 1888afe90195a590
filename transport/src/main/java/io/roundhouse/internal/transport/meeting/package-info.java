/** How the ranks of a starting job find each other and swap their addresses. */
@NullMarked
package io.roundhouse.internal.transport.meeting;

import org.jspecify.annotations.NullMarked;
