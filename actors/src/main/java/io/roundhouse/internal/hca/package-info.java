/** The actor that owns a device, and the memory that users register with devices. */
@NullMarked
package io.roundhouse.internal.hca;

import org.jspecify.annotations.NullMarked;
