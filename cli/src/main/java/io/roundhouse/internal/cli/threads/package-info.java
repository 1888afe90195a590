/** Ranks that are threads of one JVM, and what makes each look like a process to its program. */
@NullMarked
package io.roundhouse.internal.cli.threads;

import org.jspecify.annotations.NullMarked;
