/** What a rank shows of itself: counters, and events for the JDK Flight Recorder. */
@NullMarked
package io.roundhouse.internal.observe;

import org.jspecify.annotations.NullMarked;
