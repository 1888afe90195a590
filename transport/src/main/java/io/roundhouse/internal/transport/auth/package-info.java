/** How the two ends of a connection prove that they belong to the same job. */
@NullMarked
package io.roundhouse.internal.transport.auth;

import org.jspecify.annotations.NullMarked;
