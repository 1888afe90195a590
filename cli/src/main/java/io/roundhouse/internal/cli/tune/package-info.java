/** {@code roundhouse tune}: measures a network into a profile and a report. */
@NullMarked
package io.roundhouse.internal.cli.tune;

import org.jspecify.annotations.NullMarked;
