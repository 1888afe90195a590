/** Cost models, from which settings and algorithms are chosen. */
@NullMarked
package io.roundhouse.internal.schedules.model;

import org.jspecify.annotations.NullMarked;
