/** What runs around the program in a rank's JVM. */
@NullMarked
package io.roundhouse.internal.cli.rank;

import org.jspecify.annotations.NullMarked;
