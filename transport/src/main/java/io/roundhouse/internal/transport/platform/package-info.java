/** What a rank needs of the system that it runs on. */
@NullMarked
package io.roundhouse.internal.transport.platform;

import org.jspecify.annotations.NullMarked;
