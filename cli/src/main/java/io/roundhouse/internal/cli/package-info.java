/** The {@code roundhouse} command: its subcommands and their options. */
@NullMarked
package io.roundhouse.internal.cli;

import org.jspecify.annotations.NullMarked;
