/** Codecs, and the collectives on encoded objects. */
@NullMarked
package io.roundhouse.internal.objects;

import org.jspecify.annotations.NullMarked;
