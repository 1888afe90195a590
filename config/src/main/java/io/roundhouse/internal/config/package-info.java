/** Settings: HOCON read into validated, immutable records. */
@NullMarked
package io.roundhouse.internal.config;

import org.jspecify.annotations.NullMarked;
