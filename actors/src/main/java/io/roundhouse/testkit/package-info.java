/** Runs all ranks of a job in one JVM, for tests. */
@NullMarked
package io.roundhouse.testkit;

import org.jspecify.annotations.NullMarked;
