/** The parts of libc that the JDK does not offer, for Linux on x86-64 and AArch64. */
@NullMarked
package io.roundhouse.internal.transport.os;

import org.jspecify.annotations.NullMarked;
