/** How option values that several commands share are read and checked. */
@NullMarked
package io.roundhouse.internal.cli.options;

import org.jspecify.annotations.NullMarked;
