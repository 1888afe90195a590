/** The one interface to devices and links, shaped after verbs. */
@NullMarked
package io.roundhouse.internal.transport;

import org.jspecify.annotations.NullMarked;
