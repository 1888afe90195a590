/** Links between ranks on one host, through memory that has no name in any file system. */
@NullMarked
package io.roundhouse.internal.transport.shm;

import org.jspecify.annotations.NullMarked;
