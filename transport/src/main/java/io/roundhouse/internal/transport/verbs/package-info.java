/** InfiniBand and RoCE through the system's libibverbs. See docs/rdma.md. */
@NullMarked
package io.roundhouse.internal.transport.verbs;

import org.jspecify.annotations.NullMarked;
