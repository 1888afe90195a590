/** The arithmetic behind built-in and user-defined reductions. */
@NullMarked
package io.roundhouse.internal.reduction;

import org.jspecify.annotations.NullMarked;
