/** InfiniBand and RoCE through the system's libibverbs. See docs/transports.md. */
@NullMarked
package io.roundhouse.internal.transport.verbs;

import org.jspecify.annotations.NullMarked;
