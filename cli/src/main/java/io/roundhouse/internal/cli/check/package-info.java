/** The command that tests a cluster's rails. */
@NullMarked
package io.roundhouse.internal.cli.check;

import org.jspecify.annotations.NullMarked;
